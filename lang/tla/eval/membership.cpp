#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "lang/tla/eval/evaluator.h"
#include "lang/tla/values/describe.h"

namespace weft::tla {

bool Evaluator::is_in(const Expr& expr, const Env* env) {
  const Value element = eval(expr[0], env);
  const Membership result = member(element, expr[1], env);
  if (result != Membership::Unlike || shallow(element, expr).kind() == Kind::ModelValue)
    return result == Membership::Yes;
  if (is_empty({&expr[1], env})) return false;
  throw EvaluationError(expr.span, fmt::format("{} cannot be compared with the elements of {}",
                                               quote(resolve(element, expr)), expr[1].span.quote()));
}

Evaluator::Membership Evaluator::member(Value element, const Expr& set, const Env* env) {
  if (!set.is_symbolic && set.is_closed_constant()) return contains(any_set(set, env), element, set);
  return member_of_form(element, set, env);
}

/// Follows the form of the set as far as it can, so that the set need not be built, nor all of the element be read.
Evaluator::Membership Evaluator::member_of_form(Value element, const Expr& set, const Env* env) {
  using enum Membership;
  const auto only_if = [](bool truth) { return truth ? Yes : No; };
  switch (set.op) {
    case Op::Nat:
    case Op::Int:
    case Op::Range: return member_of_integers(shallow(element, set), set, env);
    case Op::Strings: return shallow(element, set).kind() == Kind::String ? Yes : Unlike;
    case Op::Powerset:
      if (element.kind() != Kind::UnreadSet) element = shallow(element, set);
      if (element.kind() != Kind::Set && element.kind() != Kind::UnreadSet) return Unlike;
      return only_if(is_subset(element, set[0], env));
    case Op::Seq:
    case Op::Product:
    case Op::FunctionSet:
    case Op::RecordSet:
      element = shallow(element, set);
      return element.kind() == Kind::Function ? member_of_functions(element, set, env) : Unlike;
    case Op::Union: {
      const auto is_in_second = [&] { return member(element, set[1], env) == Yes; };
      const Membership first = unless_settled([&] { return member(element, set[0], env); }, is_in_second).value_or(Yes);
      const Membership second = first == Yes ? Yes : member(element, set[1], env);
      return second == Unlike ? first : second;
    }
    case Op::Intersection:
    case Op::Difference:
    case Op::Filter: {
      const auto is_kept = [&] { return (member(element, set[1], env) == Yes) == (set.op == Op::Intersection); };
      const auto is_dropped = [&] { return set.op != Op::Filter && !is_kept(); };
      const Membership first = unless_settled([&] { return member(element, set[0], env); }, is_dropped).value_or(No);
      if (first != Yes) return set.is_closed_constant() ? first : No;
      return only_if(set.op == Op::Filter ? passes(set, resolve(element, set), env) : is_kept());
    }
    case Op::If: return member(element, arm_of(set, env), env);
    case Op::UnionOf:
      if (set.is_symbolic) return member_of_union(element, set[0], env);
      break;
    default:
      if (const std::optional<Scoped> meant = symbolic_form({&set, env}))
        return member(element, *meant->expr, meant->env);
  }
  return contains(any_set(set, env), element, set);
}

Evaluator::Membership Evaluator::member_of_integers(Value element, const Expr& set, const Env* env) {
  using enum Membership;
  if (!element.is_integer()) return set.op == Op::Range && is_empty({&set, env}) ? No : Unlike;
  const std::int64_t x = element.number();
  if (set.op != Op::Range) return set.op == Op::Int || x >= 0 ? Yes : No;
  const std::int64_t first = number(set[0], env);
  return x <= number(set[1], env) && first <= x ? Yes : No;
}

std::optional<Scoped> Evaluator::symbolic_form(Scoped set) {
  if (set->is_symbolic) return unfold(set);
  // In a recursion the form of an argument grows with each call, and its value is kept.
  while (set->op == Op::Local && now_.recursion == 0) {
    const std::optional<Scoped> argument = unfold(set);
    if (!argument) return std::nullopt;
    set = *argument;
  }
  return set->is_symbolic ? std::optional(set) : std::nullopt;
}

Evaluator::Membership Evaluator::member_of_functions(Value function, const Expr& set, const Env* env) {
  const Value fields = constants_.fields(set);
  bool has_domain = function.is_sequence() && (set.op == Op::Seq || function.size() == set.operands.size());
  if (set.op == Op::RecordSet) has_domain = same_domain(function, fields);
  if (set.op == Op::FunctionSet)
    has_domain = is_finite({&set[0], env}) && same(domain_of(arena_, function), set_value(set[0], env));
  for (std::size_t i = 0; has_domain && i < function.size(); ++i) {
    std::size_t operand = set.op == Op::Product ? i : set.operands.size() - 1;
    if (set.op == Op::RecordSet) operand = fields[i].number();
    if (!has_member(set[operand], env, function[i])) return Membership::No;
  }
  return has_domain ? Membership::Yes : Membership::No;
}

Evaluator::Membership Evaluator::member_of_union(Value element, const Expr& sets, const Env* env) {
  bool is_found = false;
  const Value whole =
      listed_or_whole(sets, env, [&](Scoped set) { is_found = is_found || has_member(*set.expr, set.env, element); });
  if (whole) {
    for (const Value set : whole.items())
      is_found = is_found || contains(expect(Kind::Set, set, sets), element, sets) == Membership::Yes;
  }
  return is_found ? Membership::Yes : Membership::No;
}

Evaluator::Membership Evaluator::contains(Value set, Value element, const Expr& site) {
  using enum Membership;
  if (is_partial(set)) return is_in_partial(*closure_of(set).partial, resolve(element, site)) ? Yes : No;
  if (is_closure_of(Op::Set, set) || is_closure_of(Op::Map, set)) set = open(set, site);
  if (set.kind() == Kind::Closure) {
    const Closure& closure = closure_of(set);
    const AsMade as_made(*this, closure);
    const auto [form, env] = closure.scoped;
    return form->op == Op::UnionOf ? member_of_union(element, (*form)[0], env) : member_of_form(element, *form, env);
  }
  element = resolve(element, site);
  if (set.kind() == Kind::UnreadSet) return is_in_unread(set, element) ? Yes : No;
  if (find_element(set, element)) return Yes;
  // What a set of the state holds is not known without reading all of it, so only constants are held to their kind.
  const auto is_unlike = [&](Value other) {
    return other.kind() != element.kind() && other.kind() != Kind::ModelValue;
  };
  return site.is_closed_constant() && set.size() > 0 && is_unlike(set[0]) && set[0].kind() == set.items().back().kind()
             ? Unlike
             : No;
}

bool Evaluator::is_in_unread(Value set, Value element) {
  const SetChanges changes = SetChanges::of(set);
  return find_element(changes.added, element) ||
         (!find_element(changes.removed, element) && now_.access->contains(changes.set, element));
}

/// An element of another kind is just no member.
bool Evaluator::has_member(const Expr& set, const Env* env, Value element) {
  if ((element.flags() & Object::Lazy) == Object::HasUnread && may_ask_of_elements(set, env)) {
    if (const Value known = now_.access->ask(query(Query::Kind::Member, set, env, element))) return known.truth();
  }
  return member(element, set, env) == Membership::Yes;
}

bool Evaluator::is_subset(Value subset, const Expr& set, const Env* env) {
  if (is_partial(subset)) return is_partial_subset(*closure_of(subset).partial, set, env);
  const bool follows_form = set.is_symbolic || set.op == Op::Local;
  // To ask about each element would leave out a part of such a set, and any error in it.
  const bool has_parts = set.op == Op::If || set.op == Op::Filter || (set.op >= Op::Union && set.op <= Op::Difference);
  if (is_unchanged_set(subset) && (follows_form || !has_parts || set.is_closed_constant()) &&
      may_ask_of_elements(set, env)) {
    if (const Value known = now_.access->any_element(query(Query::Kind::Member, set, env), subset, false))
      return !known.truth();
  }
  if (set.op == Op::Powerset && is_closure_of(Op::Powerset, subset)) {
    const Value base = [&, &closure = closure_of(subset)] {
      const AsMade as_made(*this, closure);
      return any_set((*closure.scoped.expr)[0], closure.scoped.env);
    }();
    return is_subset(base, set[0], env);
  }
  if (follows_form) return for_each_in(subset, set, [&](Value element) { return has_member(set, env, element); });
  // The set is evaluated once, and not at all if the subset is empty.
  subset = resolve(subset, set);
  const Value whole = subset.size() == 0 ? subset : any_set(set, env);
  return std::ranges::all_of(subset.items(), [&](Value each) { return contains(whole, each, set) == Membership::Yes; });
}

}  // namespace weft::tla
