#include <algorithm>

#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/operators.h"
#include "lang/weft/syntax/slips.h"

namespace weft::weftlang {
namespace {

/// Without a hint from outside, the first branch that has a value gives one to the others.
Hint hint_after(const Operand& value, Hint hint) {
  return hint.type != nullptr || is_unit(value) ? hint : Hint{&type_of(value), hint.is_compared, true};
}

bool diverges(const ir::Block& block) {
  if (block.empty()) return false;
  const ir::Stmt& last = block.back();
  if (const auto* choice = last.as<ir::If>()) {
    return diverges(choice->otherwise) &&
           std::ranges::all_of(choice->arms, [](const ir::If::Arm& arm) { return diverges(arm.body); });
  }
  return last.as<ir::Break>() != nullptr || last.as<ir::Return>() != nullptr;
}

}  // namespace

/// The names that `is` binds are declared in the current scope.
Condition Lowering::condition(const Expr& expr) {
  const ScopedValue at(code().here, expr.span);
  if (!expr.is_binary("and"))
    return {cx_->conjunct([&] { return expr.kind == Form::Is ? is_expression(expr) : truth(expr); })};
  Condition all = condition(expr[0]);
  const ScopedValue skipped(cx_->dead, cx_->dead || known(conjunction(code(), all)) == 0);
  extend(all, condition(expr[1]));
  return all;
}

ExprPtr Lowering::disjunction(const Expr& expr) {
  const ScopedPush scope(cx_->scopes);
  const bool implication = expr.op == "implies";
  Condition left = implication ? condition(expr[0]) : Condition{cx_->conjunct([&] { return truth(expr[0]); })};
  const ScopedValue skipped(cx_->dead, cx_->dead || known(conjunction(code(), left)) == (implication ? 0 : 1));
  Conjunct right = cx_->conjunct([&] { return truth(expr[1]); });
  if (!right.has_effects && std::ranges::none_of(left, &Conjunct::has_effects)) {
    const ExprPtr first = conjunction(code(), left);
    return code().either(implication ? code().build().negation(first, expr.span) : first,
                         Builder::after(std::move(right.setup), right.test));
  }
  const Place result = code().copy(code().truth(true));
  right.setup.push_back({ir::Assign{result, right.test}, expr.span});
  std::vector<GuardedBlock> arms{{std::move(left)}, {}};
  arms[implication ? 0 : 1].body = std::move(right.setup);
  branch(code(), std::move(arms));
  return value_of(result);
}

Lowering::Arm Lowering::lower_arm(Condition condition, const Expr* body, Hint hint, bool yields) {
  const std::size_t changes = cx_->changes;
  const ScopedValue skipped(cx_->dead, cx_->dead || std::ranges::any_of(condition, [](const Conjunct& each) {
                                         return known(each.test) == 0;
                                       }));
  Arm result{{std::move(condition)}};
  if (body == nullptr) return result;
  const ScopedValue controlled(cx_->control_taint, cx_->inner_control_taint());
  result.body = code().capture(
      [&] { result.value = body->kind == Form::If ? if_expression(*body, hint, yields) : block(*body, hint, yields); });
  result.has_effects = cx_->changes != changes;
  result.written = body;
  return result;
}

Operand Lowering::join(std::vector<Arm> arms, bool yields, Span span) {
  const Type* type = nullptr;
  for (const Arm& each : arms) {
    if (!yields || is_unit(each.value)) continue;
    type = type == nullptr ? &code().storable(each.value)
                           : &common_type(code(), Place{.type = type}, each.value, span_of(each.value));
  }
  const auto lacks_value = [](const Arm& each) { return is_unit(each.value) && !diverges(each.body); };
  if (type != nullptr && std::ranges::any_of(arms, lacks_value)) {
    if (!errors_.empty()) throw ErrorReported{};
    throw InputError(span, "this has a value on some of its branches only; an 'if' that yields one needs an 'else'");
  }
  const auto emit = [&] { branch(code(), {std::move_iterator(arms.begin()), std::move_iterator(arms.end())}); };
  if (type == nullptr) {
    emit();
    return ExprPtr{};
  }
  const auto is_plain = [](const Arm& each) {
    return !each.has_effects && std::ranges::none_of(each.condition, &Conjunct::has_effects);
  };
  if (type->is_scalar() && std::ranges::all_of(arms, is_plain)) {
    const Type& result_type = is_integer(*type) ? types_.integer() : *type;
    ExprPtr result;
    for (std::size_t i = arms.size(); i-- > 0;) {
      const ExprPtr own = Builder::after(std::move(arms[i].body), value_of(arms[i].value));
      result =
          result ? Builder::conditional(result_type, conjunction(code(), arms[i].condition), own, result, span) : own;
    }
    return result;
  }
  Place result = code().temporary(*type);
  for (Arm& each : arms) {
    if (is_unit(each.value)) continue;
    if (each.written != nullptr) require_same_indices(each.written, type_of(each.value), *type, each.written->span);
    extend(each.body, code().capture([&] { code().store(result, convert(code(), each.value, *type, "")); }));
  }
  emit();
  return result;
}

Operand Lowering::if_expression(const Expr& expr, Hint hint, bool yields) {
  std::vector<Arm> arms;
  {
    const ScopedPush scope(cx_->scopes);
    arms.push_back(lower_arm(condition(expr[0]), &expr[1], hint, yields));
  }
  hint = hint_after(arms.front().value, hint);
  const ScopedValue skipped(cx_->dead, cx_->dead || known(conjunction(code(), arms.front().condition)) == 1);
  arms.push_back(lower_arm({}, expr.operands.size() > 2 ? &expr[2] : nullptr, hint, yields));
  return join(std::move(arms), yields, expr.span);
}

Operand Lowering::match_expression(const Expr& expr, Hint hint, bool yields) {
  const Operand given = value(expr[0]);
  const Operand subject = code().keep(given);
  std::vector<Arm> arms;
  std::vector<Shape> shapes;
  for (const syntax::Arm& arm : expr.arms) {
    if (!shapes.empty() && covers(type_of(given), shapes)) {
      // Parameters may make an arm needless that is for numbers, or for a message that they keep from being sent.
      const bool took_all = !shapes.back().value && shapes.back().choices.empty();
      if (took_all || !(is_integer(type_of(given)) || is_carried(type_of(given))))
        throw InputError(arm.pattern.span, "the arms above leave nothing for this one");
      break;
    }
    const ScopedPush scope(cx_->scopes);
    Condition test{cx_->conjunct([&] {
      const Matched matched = match(arm.pattern, subject);
      if (!arm.guard) shapes.push_back(matched.shape);
      return bind(matched);
    })};
    if (arm.guard) extend(test, condition(*arm.guard));
    arms.push_back(lower_arm(std::move(test), arm.body.get(), hint, yields));
    hint = hint_after(arms.back().value, hint);
  }
  if (const auto missing = uncovered(code().storable(given), shapes))
    reject(expr[0].span, "this 'match' has no arm for {}", *missing);
  // The last arm takes all that is left.
  Arm& last = arms.back();
  last.body.insert(last.body.begin(), last.condition.front().setup.begin(), last.condition.front().setup.end());
  last.condition.clear();
  return join(std::move(arms), yields, expr.span);
}

Operand Lowering::block(const Expr& expr, Hint hint, bool yields) {
  const ScopedPush scope(cx_->scopes);
  const bool has_tail = yields && !expr.operands.empty() && !as_meant(*expr.operands.back()).is_statement();
  for (std::size_t i = 1; i < expr.operands.size(); ++i)
    attempt(expr[i].span, [&] { check_successor(expr[i - 1], expr[i]); });
  for (std::size_t i = 0; i + (has_tail ? 1 : 0) < expr.operands.size(); ++i) statement(expr[i]);
  // A ghost may have caused a jump past the rest of the expression that this block stands in.
  if (yields && !cx_->taint && !cx_->escapes.empty()) cx_->taint = cx_->escapes.begin()->second;
  const ScopedValue controlled(cx_->control_taint, cx_->inner_control_taint());
  if (has_tail) return expression(*expr.operands.back(), hint);
  // In an arm, `{}` reads as a block.
  const bool empty_set = yields && expr.operands.empty() && hint.type != nullptr && is_collection(*hint.type);
  return empty_set ? Operand(code().temporary(*hint.type)) : ExprPtr{};
}

}  // namespace weft::weftlang
