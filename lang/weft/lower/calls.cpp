#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/arguments.h"
#include "lang/weft/semantics/operators.h"

namespace weft::weftlang {

/// Also a case or a message that stands without parentheses.
Operand Lowering::call(const Expr& expr, Hint hint) {
  const syntax::Name name = expr.name_span();
  const bool is_call = expr.kind == Form::Call;
  if (const Decl* const own = is_call ? member(cx_->node, name.text(), Kind::Function) : nullptr)
    return invoke(expr, *own, cx_->node, cx_->me);
  for (const Context* outer = cx_->around; is_call && outer != nullptr; outer = outer->around) {
    if (member(outer->node, name.text(), Kind::Function) != nullptr)
      reject(name, "expected a constant, but '{}' is the node's function here", name.text());
  }
  const Decl* const decl = globals_.find(name.text());
  if (is_call && decl != nullptr && decl->kind == Kind::Function) return invoke(expr, *decl, nullptr, nullptr);
  const bool is_record = decl != nullptr && (decl->kind == Kind::Struct || decl->kind == Kind::Message);
  const Type* const inner_hint = hint.without_optional().type;
  const bool hints_case = inner_hint != nullptr && case_named(*inner_hint, name.text()) && !is_carried(*inner_hint);
  if (is_record && !hints_case) return build(expr, declared_type(*decl), {}, hint);
  if (const Type* const type = enum_with_case(name, hints_case ? inner_hint : nullptr))
    return build(expr, *type, case_named(*type, name.text()), hint);
  if (const std::optional<Operand> result = is_call ? builtin(expr, hint) : std::nullopt) return *result;
  if (decl != nullptr || cx_->local(name.text()) != nullptr) reject(name, "'{}' is not a function", name.text());
  refuse_name(name);
}

std::optional<Operand> Lowering::builtin(const Expr& expr, Hint hint) {
  const std::string_view word = expr.word();
  if (word == "all" || word == "any" || word == "count" || word == "sum") return quantifier(expr);
  if (word == "min" || word == "max") return min_or_max(expr);
  if (network_.is_all_in_flight(expr))
    throw InputError(expr.span, "'in_flight()' is no value; ask for its '.size', or look 'in' it");
  if (word == "in_flight") return network_.in_flight(expr);
  if (word == "super") {
    if (cx_->function == nullptr || !cx_->function->replaced)
      throw InputError(expr.name_span(), "'super' stands in a function that replaces another, and calls that one");
    return invoke(expr, *cx_->function->replaced, cx_->node, cx_->node == nullptr ? nullptr : cx_->me);
  }
  if (word == "old") return old_value(expr, hint);
  if (word == "fence") {
    memory_.fence(expr);
    return ExprPtr{};
  }
  if (word != "some" && word != "abs") return std::nullopt;
  check_arguments(expr, 1);
  const Expr& argument = *expr.arguments.front().value;
  if (word == "abs") {
    const ExprPtr x = value_of(code().keep(number(argument)));
    return Builder::conditional(types_.integer(), less(code(), x, code().number(0)),
                                arithmetic(code(), "-", code().number(0), x), x, expr.span);
  }
  const Operand inner =
      value(argument, hint.type != nullptr && is_optional(*hint.type) ? hint.inner() : hint.with(nullptr));
  return construct(code(), types_.optional(code().storable(inner)), 1, {inner});
}

const Type* Lowering::enum_with_case(syntax::Name name, const Type* hint) {
  const auto [first, last] = globals_.cases().equal_range(name.text());
  if (first == last || hint != nullptr) return first == last ? nullptr : hint;
  if (std::next(first) == last) return &declared_type(*first->second);
  reject(name, "both {0} and {1} have a case '{2}'; say which, as in '{0}.{2}'", first->second->name.text(),
         std::next(first)->second->name.text(), name.text());
}

Operand Lowering::build(const Expr& expr, const Type& type, std::optional<std::size_t> alternative, Hint hint) {
  const std::span<const syntax::Typed> written = log_.refer_to_shape(expr.name, type, alternative);
  for (const syntax::Argument& argument : expr.arguments) log_.refer_to_field(argument.label, written);
  const std::vector<ir::Case::Part> parts = parts_of(type, alternative);
  std::vector<std::string> names(parts.size());
  std::ranges::transform(parts, names.begin(), &ir::Case::Part::name);
  const std::vector<const Expr*> given = arranged(expr, names);
  std::vector<Operand> values = as_written(given, [&](std::size_t i) {
    // What goes into a ghost field leaves the message as harmless as it was.
    const std::optional<Taint> before = cx_->taint;
    Operand part = field_value(*given[i], *type.fields[parts[i].field].type, hint.is_compared,
                               fmt::format("the field {} of {}", names[i], expr.word()));
    if (parts[i].role != ir::Role::Ghost || !cx_->escapes.empty()) return part;
    // A thread that stops before the last field must save this as a ghost.
    if (cx_->stepping) part = code().keep(part);
    cx_->taint = before;
    return part;
  });
  if (!hint.is_compared || values.empty()) return construct(code(), type, alternative, values);
  std::vector<const Type*> types(values.size());
  std::ranges::transform(values, types.begin(), [&](const Operand& each) { return &code().storable(each); });
  const Type& wider = types_.with_wider_fields(type, alternative, types);
  const std::vector<ir::Case::Part> fields = parts_of(wider, alternative);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = convert(code(), values[i], *wider.fields[fields[i].field].type, names[i]);
  return construct(code(), wider, alternative, values);
}

/// In a comparison it may be too wide for the field, and so keeps its own type.
Operand Lowering::field_value(const Expr& expr, const Type& type, bool is_compared, const std::string& subject) {
  if (!is_compared || (is_array(type) && (expr.kind != Form::Array || is_array(element_of(type)))))
    return assignable(expr, is_compared ? types_.widened(type) : type, subject);
  Operand given = value(expr, Hint::compared(&type));
  require_converts(type_of(given), type, subject, expr.span);
  return given;
}

/// Named arguments are evaluated in the order in which they stand.
std::vector<Operand> Lowering::as_written(const std::vector<const Expr*>& given,
                                          const std::function<Operand(std::size_t)>& lower) {
  std::vector<std::size_t> order(given.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return given[i]->span.begin; });
  const std::vector<Operand> written = in_order(order.size(), [&](std::size_t i) { return lower(order[i]); });
  std::vector<Operand> arguments(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) arguments[order[i]] = written[i];
  return arguments;
}

/// Ghosts may be handed on; only a call that they decide on is wrong.
void Lowering::require_untainted_call(Effects effects) const {
  if ((effects & Acts) != 0) cx_->note_action();
  if ((effects & NeedsThread) != 0 || ((effects & MaySpin) != 0 && cx_->stepping)) cx_->require_untainted();
}

/// `ghosts` gets those that depend on one.
std::vector<Operand> Lowering::arguments_for(const Expr& expr, const Decl& decl, Actor* node, Effects effects,
                                             std::map<std::size_t, Taint>& ghosts) {
  const Function& callee = function(decl, node);
  std::vector<std::string> names(decl.parameters.size());
  std::ranges::transform(decl.parameters, names.begin(), [](const syntax::Typed& each) { return each.name.quote(); });
  const std::vector<const Expr*> given = arranged(expr, names);
  std::map<std::size_t, Operand> locks;  // apart, since they must not be copied
  std::vector<Operand> arguments = as_written(given, [&](std::size_t i) -> Operand {
    const Type& type = *callee.parameters[i];
    if (lock_types_.occur_in(type)) {
      const ScopedValue untainted(cx_->taint, std::nullopt);
      locks[i] = locks_.lock_argument(*given[i], type);
      cx_->require_untainted();
      return ExprPtr{};
    }
    Operand argument = value_as(*given[i], type, fmt::format("the parameter {} of {}", names[i], decl.name.text()));
    if (const std::optional<Taint> ghost = cx_->taint) {
      ghosts.emplace(i, *ghost);
      if ((effects & Acts) != 0) check_again(decl, node, {{i, *ghost}});
      if (cx_->stepping) argument = code().keep(argument);
      // A jump out of the argument decides on the call.
      if (!cx_->escapes.empty()) require_untainted_call(effects);
      if ((effects & Acts) != 0 && callee.result == nullptr) cx_->taint.reset();
    }
    if (type.is_scalar()) return value_of(argument);
    return (effects & Writes) != 0 ? keep(argument) : argument;
  });
  for (const auto& [i, lock] : locks) arguments[i] = lock;
  return arguments;
}

Operand Lowering::invoke(const Expr& expr, const Decl& decl, Actor* node, const ExprPtr& who) {
  log_.refer(expr.name_span(), decl.name);
  for (const syntax::Argument& argument : expr.arguments) log_.refer_to_field(argument.label, decl.parameters);
  const Function& callee = function(decl, node);
  const auto assumed = assumed_.effects.find(&decl);
  const Effects effects = callee.effects.value_or(assumed == assumed_.effects.end() ? 0 : assumed->second);
  const bool foreign = node != nullptr && !expr.operands.empty();
  require_untainted_call(effects);
  if ((effects & ReadsNodes) != 0 && (effects & Acts) != 0 && cx_->is_actor()) check_again(decl, node, {});

  std::map<std::size_t, Taint> ghosts;
  std::vector<Operand> arguments = arguments_for(expr, decl, node, effects, ghosts);
  const bool takes_locks =
      std::ranges::any_of(callee.parameters, [&](const Type* type) { return lock_types_.occur_in(*type); });
  inherit(effects | (decl.replaced ? Replaced : NoEffect), expr, foreign);
  if (cx_->thread != nullptr && node == nullptr && (takes_locks || (effects & (Shares | NeedsThread | Invokes)) != 0)) {
    if (callee.code->recursive)
      throw InputError(expr.span, "a thread cannot call a recursive function that touches shared variables");
    if (!errors_.empty()) throw ErrorReported{};
    return inline_call(decl, callee, arguments, ghosts);
  }
  if (node == nullptr && (effects & Invokes) != 0 && (cx_->node != nullptr || cx_->caller)) {
    // Only here is it known whose operation it is.
    if (callee.code->recursive)
      throw InputError(expr.span, "a recursive function can invoke and respond only as a member of its node");
    if (!errors_.empty()) throw ErrorReported{};
    const ScopedValue for_node(cx_->caller, cx_->caller ? cx_->caller : std::pair(cx_->node, cx_->me));
    const ScopedValue at_top_level(cx_->node, nullptr);
    const ScopedValue no_index(cx_->me, nullptr);
    return inline_call(decl, callee, arguments, ghosts);
  }
  if (cx_->thread != nullptr && foreign && (effects & Shares) != 0) {
    for (Operand& each : arguments) each = code().keep(each);
    threads_.call_node(expr, *callee.code, takes_locks || (effects & Fences) != 0);
  }
  if (who) arguments.insert(arguments.begin(), who);
  const Operand result = callee.result == nullptr ? Operand(ExprPtr{}) : code().temporary(*callee.result);
  if (callee.result != nullptr) arguments.push_back(result);
  code().emit(ir::Call{callee.code, std::move(arguments)});
  return result;
}

void Lowering::inherit(Effects effects, const Expr& call, bool foreign) {
  const bool is_actor = cx_->is_actor();
  if (foreign)
    effects |= ((effects & Reads) != 0 ? ReadsNodes : NoEffect) | ((effects & Acts) != 0 ? WritesNodes : NoEffect);
  if ((effects & WritesNodes) != 0 && is_actor)
    reject(call.span, "'{}' changes the variables of another node; send it a message", call.word());
  if ((effects & ReadsNodes) != 0 && is_actor)
    cx_->add_taint(call.span,
                   fmt::format("'{}' reads the variables of another node; ask for them with a message", call.word()));
  if ((effects & YieldsGhost) != 0)
    cx_->add_taint(
        call.span,
        fmt::format("'{}' reads a ghost: only properties, assertions and other ghosts may depend on it", call.word()));
  if ((effects & Invokes) != 0 && foreign)
    reject(call.span, "only the node itself can call '{}', which invokes or responds", call.word());
  if ((effects & Invokes) != 0)
    operations_.require_actor(call.span, fmt::format("call '{}', which invokes or responds", call.word()));
  if ((effects & NeedsThread) != 0)
    cx_->in_thread(call.span, fmt::format("call '{}', which locks, waits or has labels", call.word()));
  cx_->effects |= effects & ~(YieldsGhost | (is_actor ? ReadsNodes : NoEffect));
  if ((effects & (Writes | Acts)) != 0) ++cx_->changes;
}

}  // namespace weft::weftlang
