#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lowering.h"

namespace weft::language {
namespace {

using Form = syntax::Expr::Kind;
using ir::Builder;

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
Lowering::Condition Lowering::condition(const Expr& expr) {
  const Temporarily at(code().here, expr.span);
  if (!expr.is_binary("and"))
    return {conjunct([&] { return expr.kind == Form::Is ? is_expression(expr) : truth(expr); })};
  Condition all = condition(expr[0]);
  const Temporarily skipped(cx_->dead, cx_->dead || known(conjunction(all)) == 0);
  std::ranges::move(condition(expr[1]), std::back_inserter(all));
  return all;
}

Lowering::Conjunct Lowering::conjunct(const std::function<ExprPtr()>& lower) {
  const std::size_t changes = cx_->changes;
  Conjunct result;
  result.setup = code().capture([&] { result.test = lower(); });
  result.has_effects = cx_->changes != changes;
  return result;
}

/// Only for conjuncts without effects.
ExprPtr Lowering::conjunction(const Condition& condition) const {
  ExprPtr result = code().truth(true);
  for (const Conjunct& each : condition) {
    const ExprPtr next = Builder::after(each.setup, each.test);
    const bool joins =
        known(result) != 1 && result->span.source == next->span.source && result->span.begin < next->span.end;
    result = code().build().logical(ir::Logical::Kind::And, result, next,
                                    joins ? result->span.through(next->span) : next->span);
  }
  return result;
}

ExprPtr Lowering::truth_of(Condition condition) {
  if (std::ranges::none_of(condition, &Conjunct::has_effects)) return conjunction(condition);
  const Place result = code().temporary(types_.boolean());
  std::vector<Way> ways{{std::move(condition), code().only(ir::Assign{result, code().truth(true)})}, {}};
  branch(std::move(ways));
  return value_of(result);
}

ExprPtr Lowering::disjunction(const Expr& expr) {
  const Pushed scope(cx_->scopes);
  const bool implication = expr.op == "implies";
  Condition left = implication ? condition(expr[0]) : Condition{conjunct([&] { return truth(expr[0]); })};
  const Temporarily skipped(cx_->dead, cx_->dead || known(conjunction(left)) == (implication ? 0 : 1));
  Conjunct right = conjunct([&] { return truth(expr[1]); });
  if (!right.has_effects && std::ranges::none_of(left, &Conjunct::has_effects)) {
    const ExprPtr first = conjunction(left);
    return code().either(implication ? code().build().negation(first, expr.span) : first,
                         Builder::after(std::move(right.setup), right.test));
  }
  const Place result = code().copy(code().truth(true));
  right.setup.push_back({ir::Assign{result, right.test}, expr.span});
  std::vector<Way> ways{{std::move(left)}, {}};
  ways[implication ? 0 : 1].body = std::move(right.setup);
  branch(std::move(ways));
  return value_of(result);
}

void Lowering::require(Condition condition, const ir::Stmt::Node& otherwise) {
  for (Conjunct& each : condition) {
    code().append(std::move(each.setup));
    code().unless(each.test, code().only(otherwise));
    if (known(each.test) == 0) return;
  }
}

Lowering::Way Lowering::way(Condition condition, const Expr* body, const Type* hint, bool yields) {
  const std::size_t changes = cx_->changes;
  const Temporarily skipped(cx_->dead, cx_->dead || std::ranges::any_of(condition, [](const Conjunct& each) {
                                         return known(each.test) == 0;
                                       }));
  Way result{std::move(condition)};
  if (body == nullptr) return result;
  result.body = code().capture(
      [&] { result.value = body->kind == Form::If ? if_expression(*body, hint, yields) : block(*body, hint, yields); });
  result.has_effects = cx_->changes != changes;
  return result;
}

/// The last way has no condition.
void Lowering::branch(std::vector<Way> ways) {
  ir::Block rest = std::move(ways.back().body);
  for (std::size_t i = ways.size() - 1; i-- > 0;) {
    Way& each = ways[i];
    rest = code().capture([&] {
      code().append(std::exchange(each.condition.front().setup, {}));
      each.condition.front().has_effects = false;
      if (std::ranges::none_of(each.condition, &Conjunct::has_effects)) {
        code().when(conjunction(each.condition), std::move(each.body), std::move(rest));
        return;
      }
      const ir::Label done = code().label();
      const ir::Label otherwise = code().label();
      ir::Block both = code().only(ir::Scope{otherwise, code().capture([&] {
                                               require(std::move(each.condition), ir::Break{otherwise});
                                               code().append(std::move(each.body));
                                               code().emit(ir::Break{done});
                                             })});
      std::ranges::move(rest, std::back_inserter(both));
      code().emit(ir::Scope{done, std::move(both)});
    });
  }
  code().append(std::move(rest));
}

Operand Lowering::join(std::vector<Way> ways, bool yields, Span span) {
  const Type* type = nullptr;
  for (const Way& each : ways) {
    if (!yields || is_unit(each.value)) continue;
    type = type == nullptr ? &code().storable(each.value)
                           : &common_type(Place{.type = type}, each.value, span_of(each.value));
  }
  const auto lacks_value = [](const Way& each) { return is_unit(each.value) && !diverges(each.body); };
  if (type != nullptr && std::ranges::any_of(ways, lacks_value)) {
    if (!errors_.empty()) throw Poisoned{};
    throw InputError(span, "this has a value on some of its branches only; an 'if' that yields one needs an 'else'");
  }
  if (type == nullptr) {
    branch(std::move(ways));
    return ExprPtr{};
  }
  const auto is_plain = [](const Way& each) {
    return !each.has_effects && std::ranges::none_of(each.condition, &Conjunct::has_effects);
  };
  if (type->is_scalar() && std::ranges::all_of(ways, is_plain)) {
    const Type& result_type = is_integer(*type) ? types_.integer() : *type;
    ExprPtr result;
    for (std::size_t i = ways.size(); i-- > 0;) {
      const ExprPtr own = Builder::after(std::move(ways[i].body), value_of(ways[i].value));
      result = result ? Builder::conditional(result_type, conjunction(ways[i].condition), own, result, span) : own;
    }
    return result;
  }
  Place result = code().temporary(*type);
  for (Way& each : ways) {
    if (is_unit(each.value)) continue;
    std::ranges::move(code().capture([&] { code().store(result, convert(code(), each.value, *type, "")); }),
                      std::back_inserter(each.body));
  }
  branch(std::move(ways));
  return result;
}

Operand Lowering::if_expression(const Expr& expr, const Type* hint, bool yields) {
  std::vector<Way> ways;
  {
    const Pushed scope(cx_->scopes);
    ways.push_back(way(condition(expr[0]), &expr[1], hint, yields));
  }
  if (hint == nullptr && !is_unit(ways.front().value)) hint = &type_of(ways.front().value);
  const Temporarily skipped(cx_->dead, cx_->dead || known(conjunction(ways.front().condition)) == 1);
  ways.push_back(way({}, expr.operands.size() > 2 ? &expr[2] : nullptr, hint, yields));
  return join(std::move(ways), yields, expr.span);
}

Operand Lowering::match_expression(const Expr& expr, const Type* hint, bool yields) {
  const Operand given = value(expr[0]);
  const Operand subject = code().keep(given);
  std::vector<Way> ways;
  std::vector<Shape> shapes;
  for (const syntax::Arm& arm : expr.arms) {
    if (!shapes.empty() && !uncovered(type_of(given), shapes)) {
      // Parameters may make an arm for numbers needless.
      const bool took_all = !shapes.back().value && shapes.back().choices.empty();
      if (took_all || !is_integer(type_of(given)))
        throw InputError(arm.pattern.span, "the arms above leave nothing for this one");
      break;
    }
    const Pushed scope(cx_->scopes);
    Condition test{conjunct([&] {
      const Matched matched = match(arm.pattern, subject);
      if (!arm.guard) shapes.push_back(matched.shape);
      return bind(matched);
    })};
    if (arm.guard) std::ranges::move(condition(*arm.guard), std::back_inserter(test));
    ways.push_back(way(std::move(test), arm.body.get(), hint, yields));
    if (hint == nullptr && !is_unit(ways.back().value)) hint = &type_of(ways.back().value);
  }
  if (const auto missing = uncovered(code().storable(given), shapes))
    throw InputError(expr[0].span, fmt::format("this 'match' has no arm for {}", *missing));
  // The last arm takes all that is left.
  Way& last = ways.back();
  last.body.insert(last.body.begin(), last.condition.front().setup.begin(), last.condition.front().setup.end());
  last.condition.clear();
  return join(std::move(ways), yields, expr.span);
}

Operand Lowering::block(const Expr& expr, const Type* hint, bool yields) {
  const Pushed scope(cx_->scopes);
  const bool has_tail = yields && !expr.operands.empty() && !expr.operands.back()->is_statement();
  for (std::size_t i = 0; i + (has_tail ? 1 : 0) < expr.operands.size(); ++i) statement(expr[i]);
  if (has_tail) return expression(*expr.operands.back(), hint);
  // In an arm, `{}` reads as a block.
  const bool empty_set = yields && expr.operands.empty() && hint != nullptr && is_collection(*hint);
  return empty_set ? Operand(code().temporary(*hint)) : ExprPtr{};
}

}  // namespace weft::language
