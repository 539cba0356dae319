#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "lang/tla/eval/evaluator.h"
#include "lang/tla/values/describe.h"

namespace weft::tla {
namespace {

/// A model value such as `N_1` has the type N.
char type_of(Value model_value) {
  const std::string& name = model_value.text();
  return name.size() > 2 && name[1] == '_' ? name[0] : '\0';
}

bool is_named_set(Op op) { return op == Op::Nat || op == Op::Int || op == Op::Strings; }

Kind kind_when_read(Value value) { return value.kind() == Kind::UnreadSet ? Kind::Set : value.kind(); }

bool are_comparable(Value a, Value b) {
  const bool is_model_a = a.kind() == Kind::ModelValue;
  const bool is_model_b = b.kind() == Kind::ModelValue;
  if (!is_model_a && !is_model_b) return kind_when_read(a) == kind_when_read(b);
  if ((is_model_a && type_of(a) == '\0') || (is_model_b && type_of(b) == '\0')) return true;
  return is_model_a && is_model_b && type_of(a) == type_of(b);
}

/// Is the set of this bound `{e}`, or a map over such sets?
bool has_sole_element(const Expr& binder, std::size_t bound) {
  const Expr& set = binder[bound];
  if (binder.bounds[bound].is_tuple) return false;
  if (set.op != Op::Map) return set.op == Op::Set && set.operands.size() == 1;
  for (std::size_t i = 0; i < set.bounds.size(); ++i) {
    if (!has_sole_element(set, i)) return false;
  }
  return true;
}

}  // namespace

bool Evaluator::test(const Expr& expr, const Env* env) {
  if (now_.access != nullptr && (expr.has_loops || now_.detail == Detail::Tests) && expr.op != Op::Enabled &&
      may_ask(expr, env)) {
    if (const Value known = now_.access->ask(query(Query::Kind::Test, expr, env))) return known.truth();
  }
  return truth(expr, env);
}

bool Evaluator::truth(const Expr& expr, const Env* env) {
  const auto holds = [&](const Expr* operand) { return test(*operand, env); };
  if (const Value constant = constants_.symmetric(expr)) return expect(Kind::Boolean, constant, expr).truth();
  switch (expr.op) {
    case Op::Not: return !truth(expr[0], env);
    case Op::And: return std::ranges::all_of(expr.operands, holds);
    case Op::Or: return std::ranges::any_of(expr.operands, holds);
    case Op::Implies: return !test(expr[0], env) || test(expr[1], env);
    case Op::Equivalent: {
      const bool first = test(expr[0], env);
      return first == test(expr[1], env);
    }
    case Op::Equal: return is_equal(expr, env);
    case Op::Forall: return !has_element(expr, env, false);
    case Op::Exists: return has_element(expr, env, true);
    case Op::In: return is_in(expr, env);
    case Op::Subseteq: return is_subset(any_set(expr[0], env), expr[1], env);
    case Op::Less:
    case Op::LessOrEqual:
    case Op::Greater:
    case Op::GreaterOrEqual: return is_ordered(expr, env);
    case Op::IsFiniteSet: return is_finite({&expr[0], env});
    case Op::Unchanged: return is_unchanged(expr[0], env);
    case Op::StepOrStutter:
    case Op::StepThatChanges: return is_step(expr, env);
    case Op::Enabled: {
      const Value known =
          may_ask(expr, env) && !now_.is_primed ? now_.access->ask(query(Query::Kind::Enabled, expr, env)) : Value();
      return known ? known.truth() : is_enabled(expr, env, false);
    }
    case Op::Compose: {
      const Temporarily forking(now_.is_forking, false);
      return !step_composed(expr, env, [] { return false; });
    }
    default: return expect(Kind::Boolean, value(expr, env), expr).truth();
  }
}

/// The subscript comes first, since it decides most steps. An error in it counts only if the action does not decide.
bool Evaluator::is_step(const Expr& expr, const Env* env) {
  const bool may_stutter = expr.op == Op::StepOrStutter;
  bool stutters = false;
  if (succeeds([&] { stutters = is_unchanged(expr[1], env); })) return stutters ? may_stutter : test(expr[0], env);
  return test(expr[0], env) == may_stutter ? may_stutter : is_unchanged(expr[1], env) == may_stutter;
}

const Expr& Evaluator::arm_of(const Expr& expr, const Env* env) {
  const std::size_t count = expr.operands.size();
  for (std::size_t i = 0; i + 1 < count; i += 2) {
    if (test(expr[i], env)) return expr[i + 1];
  }
  if (count % 2 == 0) throw EvaluationError(expr.span, "no condition of this CASE is true, and it has no OTHER");
  return expr.last();
}

bool Evaluator::is_equal(const Expr& expr, const Env* env) {
  Value a = eval(expr[0], env);
  Value b = eval(expr[1], env);
  if (a.is(b)) return true;
  if (a.kind() == Kind::Closure && b.kind() == Kind::Closure) {
    const Op first = closure_of(a).scoped->op;
    const Op second = closure_of(b).scoped->op;
    if (is_named_set(first) && is_named_set(second)) return first == second;
  }
  if (a.kind() == Kind::Unread && b.kind() == Kind::Unread && equal_unread(a, b).value_or(false)) return true;
  if (a.kind() != Kind::UnreadSet) a = shallow(a, expr[0]);
  if (b.kind() != Kind::UnreadSet) b = shallow(b, expr[1]);
  if (!are_comparable(a, b)) {
    throw EvaluationError(
        expr.span, fmt::format("{} cannot be compared with {}", quote(resolve(a, expr)), quote(resolve(b, expr))));
  }
  return equal(a, b, expr);
}

bool Evaluator::equal(Value a, Value b, const Expr& site) {
  if (!a.is_lazy() && !b.is_lazy()) return same(a, b);
  if (a.is(b)) return true;
  if (const std::optional<bool> known = equal_unread(a, b)) return *known;
  a = shallow(a, site);
  b = shallow(b, site);
  if (a.kind() != b.kind()) return false;
  if (a.kind() != Kind::Function) return same(a, b);
  return same_domain(a, b) &&
         std::ranges::equal(a.items(), b.items(), [&](Value x, Value y) { return equal(x, y, site); });
}

/// Compares two versions of one part of the state, without looking at what they share.
std::optional<bool> Evaluator::equal_unread(Value a, Value b) {
  if ((a.flags() & b.flags() & Object::HasUnread) == 0) return std::nullopt;
  if (a.kind() != Kind::UnreadSet || b.kind() != Kind::UnreadSet) return now_.access->is_unchanged(a, b, {});
  const SetChanges first = SetChanges::of(a);
  const SetChanges second = SetChanges::of(b);
  const Value changed =
      union_of(arena_, union_of(arena_, first.added, first.removed), union_of(arena_, second.added, second.removed));
  const std::optional<bool> rest =
      first.set.is(second.set) ? std::optional(true) : now_.access->is_unchanged(first.set, second.set, changed);
  if (!rest.value_or(false)) return rest;
  return std::ranges::all_of(changed.items(),
                             [&](Value element) { return is_in_unread(a, element) == is_in_unread(b, element); });
}

bool Evaluator::is_unchanged(const Expr& expr, const Env* env) {
  if (now_.is_primed) throw EvaluationError(expr.span, "an action cannot stand here");
  const Value before = eval(expr, env);
  const Value after = [&] {
    const Temporarily primed(now_.is_primed, true);
    return eval(expr, env);
  }();
  return equal(before, after, expr);
}

/// Returns the element of a binder's set, if that has just one by its form. Specs write so to evaluate it once.
Value Evaluator::sole_element(const Expr& binder, const Env* env, std::size_t bound) {
  if (!has_sole_element(binder, bound)) return {};
  const Expr& set = binder[bound];
  const Env* inner = env;
  for (std::size_t i = 0; i < set.bounds.size(); ++i) inner = push(inner, sole_element(set, env, i));
  return resolved_if_possible(set.last(), inner);
}

bool Evaluator::has_element(const Expr& quantifier, const Env* env, bool wanted) {
  const auto goes_on = [&](Value element) { return holds_of(quantifier, element, env) != wanted; };
  if (quantifier[0].op == Op::Range) return !for_each(quantifier[0], env, goes_on);
  if (const Value sole = sole_element(quantifier, env)) return !goes_on(sole);
  const Value set = any_set(quantifier[0], env);
  if (is_unchanged_set(set) && may_ask_of_elements(quantifier, env)) {
    if (const Value known = now_.access->any_element(query(Query::Kind::Element, quantifier, env), set, wanted))
      return known.truth();
  }
  return !holds_of_all(set, quantifier[0], goes_on);
}

Value Evaluator::choose(const Expr& expr, const Env* env) {
  const Value sole = sole_element(expr, env);
  if (sole && holds_of(expr, sole, env)) return sole;
  Value set = sole ? sorted_set(arena_, std::array{resolve(sole, expr[0])}) : any_set(expr[0], env);
  if (is_unchanged_set(set) && expr[1].op != Op::Boolean && may_ask_of_elements(expr, env)) {
    if (const Value selected = now_.access->select_elements(query(Query::Kind::Element, expr, env), set);
        selected && selected.size() > 0)
      set = selected;
  }
  if (set.kind() == Kind::UnreadSet) set = resolve(set, expr[0]);
  Value chosen;
  for_each_in(set, expr[0], [&, outer = now_.trip](Value element) {
    if (!holds_of(expr, element, env)) return true;
    chosen = element;
    if (set.is_lazy()) keep(outer);
    return false;
  });
  if (!chosen) {
    throw EvaluationError(expr.span, fmt::format("CHOOSE finds no element that meets its condition in {}",
                                                 set.is_lazy() ? expr[0].span.quote() : quote(set)));
  }
  if (watches_symmetry()) check_choice(expr, env, set, chosen);
  return chosen;
}

/// A choice is symmetric if there is only one, or if renaming cannot change the order of those that there are.
void Evaluator::check_choice(const Expr& expr, const Env* env, Value set, Value chosen) {
  const Symmetry& symmetry = *constants_.symmetry();
  const auto is_rival = [&, is_moved = symmetry.moves_part_of(chosen)](Value other) {
    if (!less(chosen, other) || (!is_moved && !symmetry.moves_part_of(other))) return false;
    bool holds = false;
    return !succeeds([&] { holds = holds_of(expr, other, env); }) || holds;
  };
  if (set.is_lazy() || std::ranges::any_of(set.items(), is_rival)) note_asymmetry(expr);
}

}  // namespace weft::tla
