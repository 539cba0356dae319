#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string>

#include "lang/tla/eval/evaluator.h"
#include "lang/tla/values/describe.h"

namespace weft::tla {
namespace {

[[noreturn]] void fail_outside_domain(const Expr& site, Value key, const std::string& domain) {
  throw EvaluationError(site.span,
                        fmt::format("{} is not in the domain of {}, which is {}", quote(key),
                                    site.op == Op::Apply ? site[0].span.quote() : "the function", domain),
                        lts::Flaw::Index);
}

}  // namespace

/// A function with a large or infinite domain is left as a Closure, if it `may_be_lazy`.
Value Evaluator::function(const Expr& expr, const Env* env, bool may_be_lazy) {
  const std::span<Value> sets = domains_of(expr, env);
  for (std::size_t i = 0; i < sets.size(); ++i) {
    if (may_be_lazy && sets[i].is_lazy() && !is_small(sets[i])) return closure(expr, env);
    sets[i] = resolve(sets[i], expr[i]);
  }
  Object* const result = new_function(arena_, sets.size() == 1 ? sets[0] : product_of(sets, expr));
  auto next = result->items().begin();
  for_each_binding(expr, sets, 0, env, [&, outer = now_.trip](const Env* inner) {
    *next = eval(expr.last(), inner);
    if (!(next++)->is_interned()) keep(outer);
  });
  return finished(result);
}

/// As in TLC, an item that has no value is an error only if it is used.
Value Evaluator::function_or_closure(const Expr& expr, const Env* env) {
  Value table;
  if (expr.number == 1 || constants_.is_lazy(expr)) return closure(expr, env);
  if (succeeds([&] { table = function(expr, env, true); })) return table;
  constants_.set_lazy(expr);
  return closure(expr, env);
}

/// Makes a table of a constant function definition, unless its domain is large or it has no value somewhere in it.
void Evaluator::tabulate(const Expr& expr) {
  if (constants_.known(expr) || !expr.is_closed_constant()) return;
  try {
    const Evaluation apart(*this, now_);
    const Temporarily inside(now_.constants, 1U);
    if (const Value table = function(expr, nullptr, true); !table.is_lazy()) constants_.keep(expr, table);
  } catch (const EvaluationError&) {
    constants_.set_lazy(expr);
  } catch (const InputError&) {
    constants_.set_lazy(expr);
  }
}

Value Evaluator::product_of(std::span<const Value> sets, const Expr& site) {
  Generator tuples{Op::Product, make_range(arena_, 1, std::ssize(sets)), sets, 1};
  for (const Value set : sets) tuples.size *= static_cast<double>(set.size());
  return generate_all(tuples, site);
}

/// Returns a function of which one item is wanted. The others are not worked out if they would be thrown away.
Value Evaluator::applied(const Expr& expr, const Env* env) {
  if (expr.is_recursive) ++now_.recursion;
  if (expr.constructors == 0 || expr.is_closed_constant() ||
      (expr.op == Op::Call && expr.definition->body->has_effects))
    return eval(expr, env);
  switch (expr.op) {
    case Op::Function: return closure(expr, env);
    case Op::Substitute: return now_.is_primed ? eval(expr, env) : applied(expr[0], env);
    case Op::If:
    case Op::Case: return applied(arm_of(expr, env), env);
    case Op::Apply: return apply_to(applied(expr[0], env), expr, env, true);
    default: {
      const auto [body, inner] = unfold({&expr, env}).value_or(Scoped{&expr, env});
      return applied(*body, inner);
    }
  }
}

/// A recursion that makes the function lasts until the item is found.
Value Evaluator::apply_lazily(const Expr& expr, const Env* env) {
  const Temporarily recursion(now_.recursion, now_.recursion);
  return apply_to(applied(expr[0], env), expr, env, false);
}

/// The item may be left as a Closure if it `is_applied` in turn.
Value Evaluator::apply_to(Value function, const Expr& expr, const Env* env, bool is_applied) {
  const Value key = value(expr[1], env);
  if (function.kind() != Kind::Function) {
    if (is_closure_of(Op::Function, function)) return apply_closure(closure_of(function), key, expr, is_applied);
    if (const Value item = function.kind() == Kind::Unread ? now_.access->item_of(function, key) : Value()) return item;
    function = expect(Kind::Function, shallow(function, expr), expr[0]);
  }
  // The field of a record is nearly always where it was last time.
  std::uint32_t& last = last_positions_[expr.id];
  if (function->domain && last < function.size() && function->domain[last].is(key)) return function[last];
  const std::optional<std::size_t> position = find_key(function, key);
  if (position && expr[1].op == Op::String) last = static_cast<std::uint32_t>(*position);
  if (!position) fail_outside_domain(expr, key, quote(domain_of(arena_, function)));
  return function[*position];
}

Value Evaluator::apply_closure(const Closure& function, Value key, const Expr& site, bool is_applied) {
  check_stack(site);
  const AsMade as_made(*this, function);
  for (const Closure* each = &function;; each = &closure_of(each->replacement->function)) {
    if (is_cached(each->built)) {
      const Value table = recalled(each->built);
      if (const std::optional<std::size_t> position = find_key(table, key)) return table[*position];
    }
    if (each->replacement == nullptr) break;
    if (same(each->replacement->key, key)) return each->replacement->item;
  }
  const auto [item, inner] = item_of(function.scoped, key, site);
  return is_applied ? applied(*item, inner) : eval(*item, inner);
}

std::optional<Scoped> Evaluator::find_item(Scoped function, Value key) {
  const Expr& expr = *function.expr;
  const std::size_t count = expr.bounds.size();
  const Env* inner = function.env;
  for (std::size_t i = 0; i < count; ++i) {
    const bool fits = count == 1 || (key.is_sequence() && key.size() == count);
    const Value part = count > 1 && fits ? key[i] : key;
    if (!fits || !has_member(expr[i], function.env, part)) return std::nullopt;
    inner = bind(expr, i, part, inner);
  }
  return Scoped{&expr.last(), inner};
}

Scoped Evaluator::item_of(Scoped function, Value key, const Expr& site) {
  if (const std::optional<Scoped> item = find_item(function, key)) return *item;
  fail_outside_domain(site, key, function[0]->span.through(function[function->bounds.size() - 1]->span).quote());
}

Value Evaluator::domain(const Expr& expr, const Env* env) {
  const Value function = eval(expr[0], env);
  if (const Value unread = function.kind() == Kind::Unread ? now_.access->domain_of(function) : Value()) return unread;
  if (!is_closure_of(Op::Function, function))
    return domain_of(arena_, expect(Kind::Function, shallow(function, expr), expr[0]));
  const AsMade as_made(*this, closure_of(function));
  const Scoped form = closure_of(function).scoped;
  const std::span<Value> sets = domains_of(*form.expr, form.env);
  if (sets.size() == 1) return sets[0];
  for (Value& set : sets) set = resolve(set, expr);
  return product_of(sets, expr);
}

/// Returns `old` with the rest of the path replaced. A key outside the domain changes nothing.
Value Evaluator::except(const Expr& expr, const Env* env, Value old, std::size_t key) {
  if (key + 1 == expr.operands.size()) return eval(expr.last(), push(env, old));
  if (is_closure_of(Op::Function, old)) return except_lazily(expr, env, old, key);
  old = shallow(old, expr);
  if (old.kind() != Kind::Function)
    throw EvaluationError(expr[key].span, fmt::format("EXCEPT comes to {} here, which is not a function", quote(old)));
  const std::optional<std::size_t> position = find_key(old, value(expr[key], env));
  return position ? with_item(old, *position, except(expr, env, old[*position], key + 1)) : old;
}

/// As in TLC, EXCEPT does not build a function that is recursive or large, or has an item with no value.
Value Evaluator::except_lazily(const Expr& expr, const Env* env, Value old, std::size_t key) {
  const Value changed = value(expr[key], env);
  Closure result = closure_of(old);
  {
    const AsMade as_made(*this, result);
    if (!find_item(result.scoped, changed)) return old;
  }
  const Value item = except(expr, env, apply_closure(result, changed, expr, false), key + 1);
  result.built = {.expr = &expr, .trip = now_.trip};
  result.replacement = arena_.make(Replacement{old, changed, item});
  return Value(arena_.make(result));
}

Value Evaluator::with_item(Value function, std::size_t position, Value item) {
  if (item.is(function[position])) return function;
  Object* const result = new_object(arena_, Kind::Function, function.size(), function->domain);
  std::ranges::copy(function.items(), result->items().begin());
  result->items()[position] = item;
  return function.is_lazy() || item.is_lazy() ? finished(result) : Value(result);
}

Value Evaluator::tuple(const Expr& expr, const Env* env) {
  Object* const result = new_object(arena_, Kind::Function, expr.operands.size());
  for (std::size_t i = 0; i < expr.operands.size(); ++i) result->items()[i] = eval(expr[i], env);
  return finished(result);
}

Value Evaluator::record(const Expr& expr, const Env* env) {
  const Value fields = constants_.fields(expr);
  Object* const result = new_object(arena_, Kind::Function, fields.size(), fields->domain);
  for (std::size_t i = 0; i < fields.size(); ++i) result->items()[i] = eval(expr[fields[i].number()], env);
  return finished(result);
}

}  // namespace weft::tla
