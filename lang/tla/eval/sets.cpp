#include <boost/container/small_vector.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <span>
#include <utility>

#include "lang/tla/eval/evaluator.h"
#include "lang/tla/values/describe.h"

namespace weft::tla {

/// It is left as a Closure if it `may_be_lazy` and an element is a set that may be impossible to build.
Value Evaluator::set_of(const Expr& expr, const Env* env, bool may_be_lazy) {
  const std::span<Value> elements = arena_.array<Value>(expr.operands.size());
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const Value element = eval(expr[i], env);
    if (may_be_lazy && is_beyond_building(element)) return closure(expr, env);
    elements[i] = resolve(element, expr[i]);
  }
  return make_set(arena_, elements);
}

/// Returns a Set, an UnreadSet or a Closure.
Value Evaluator::any_set(const Expr& expr, const Env* env) {
  const Value set = eval(expr, env);
  const Kind kind = set.kind();
  if (kind == Kind::Set || kind == Kind::UnreadSet ||
      (kind == Kind::Closure && closure_of(set).scoped->op != Op::Function))
    return set;
  return expect(Kind::Set, resolve(set, expr), expr);
}

Value Evaluator::combine(const Expr& expr, const Env* env) {
  Value a = any_set(expr[0], env);
  Value b = any_set(expr[1], env);
  const auto is_closure = [](Value set) { return set.kind() == Kind::Closure; };
  if (is_closure_of(Op::Set, b) || is_closure_of(Op::Map, b)) b = open(b, expr[1]);
  // A chain of Closures would be worked out again at each use.
  if (expr.op != Op::Intersection) a = built_if_small(a, expr[0]);
  if (expr.op == Op::Union || (expr.op == Op::Intersection && is_closure(a))) b = built_if_small(b, expr[1]);
  if (is_closure(a) && is_closure(b)) a = built_if_small(a, expr[0]);
  if (const Value partial = is_partial(a) || is_partial(b) ? combine_partial(expr, env, a, b) : Value()) return partial;
  if (expr.op != Op::Difference && (is_closure(a) || (b.kind() == Kind::UnreadSet && !a.is_lazy()))) std::swap(a, b);
  if (is_closure(a) || (is_closure(b) && expr.op == Op::Union)) return closure(expr, env);
  if (is_closure(b)) {
    return subset_of(a, expr, env, [&](Value element) {
      return (contains(b, element, expr) == Membership::Yes) == (expr.op == Op::Intersection);
    });
  }
  b = resolve(b, expr);
  if (a.kind() == Kind::UnreadSet && expr.op != Op::Intersection) {
    auto [set, added, removed] = SetChanges::of(a);
    const auto [grows, shrinks] = expr.op == Op::Union ? std::pair(&added, &removed) : std::pair(&removed, &added);
    *grows = union_of(arena_, *grows, b);
    *shrinks = difference_of(arena_, *shrinks, b);
    return SetChanges{set, added, removed}.value(arena_);
  }
  a = resolve(a, expr);
  if (expr.op == Op::Union) return union_of(arena_, a, b);
  return expr.op == Op::Difference ? difference_of(arena_, a, b) : intersection_of(arena_, a, b);
}

/// Returns nothing if the result has too many candidates.
Value Evaluator::combine_partial(const Expr& expr, const Env* env, Value a, Value b) {
  Value candidates = expr.op == Op::Union ? candidates_in(std::array{a, b}, expr) : candidates_in({&a, 1}, expr);
  if (!candidates && expr.op == Op::Intersection) candidates = candidates_in({&b, 1}, expr);
  if (!candidates) return {};
  return subset_of(candidates, expr, env, [&](Value element) {
    const auto has = [&](Value set) { return contains(set, element, expr) == Membership::Yes; };
    // What one operand settles, the other need not know.
    const bool is_union = expr.op == Op::Union;
    const auto by_second = [&] { return has(b) == (expr.op != Op::Difference); };
    const std::optional<Membership> first =
        unless_settled([&] { return contains(a, element, expr); }, [&] { return by_second() == is_union; });
    return !first || (first == Membership::Yes) == is_union ? is_union : by_second();
  });
}

/// Returns the set of the elements that `produce` adds, which may be made in the trips of its loops.
Value Evaluator::collect(FunctionRef<void(FunctionRef<void(Value)>)> produce) {
  const std::size_t first = collected_.size();
  produce([&, outer = now_.trip](Value element) {
    if (!element.is_interned()) keep(outer);
    if (collected_.size() == collected_.capacity())
      constants_.values().memory().require(3 * collected_.size() * sizeof(Value));
    collected_.push_back(element);
  });
  const Value set = make_set(arena_, std::span(collected_).subspan(first));
  collected_.resize(first);
  return set;
}

Value Evaluator::filter(const Expr& expr, const Env* env, Value set) {
  if (is_unchanged_set(set) && may_ask_of_elements(expr, env)) {
    Value known;
    succeeds([&] { known = now_.access->select_elements(query(Query::Kind::Element, expr, env), set); });
    if (known) return known;
  }
  if (!is_partial(set)) return subset_of(set, expr, env, [&](Value element) { return passes(expr, element, env); });
  return subset_of(candidates_in({&set, 1}, expr), expr, env, [&](Value element) {
    return is_in_partial(*closure_of(set).partial, element) && passes(expr, element, env);
  });
}

void Evaluator::for_each_binding(const Expr& binder, std::span<const Value> sets, std::size_t bound, const Env* env,
                                 FunctionRef<void(const Env*)> visit) {
  for_each_in(sets[bound], binder[bound], [&](Value element) {
    const Env* const inner = bind(binder, bound, element, env);
    if (bound + 1 == sets.size()) {
      visit(inner);
    } else {
      for_each_binding(binder, sets, bound + 1, inner, visit);
    }
    return true;
  });
}

/// It may be lazy for the same reason as the set of set_of().
Value Evaluator::map(const Expr& expr, const Env* env, bool may_be_lazy) {
  bool is_lazy = false;
  const Value set = collect([&](auto add) {
    for_each_mapped(expr, env, [&](const Env* inner) {
      if (is_lazy) return;
      const Value element = eval(expr.last(), inner);
      is_lazy = may_be_lazy && is_beyond_building(element);
      if (!is_lazy) add(resolve(element, expr.last()));
    });
  });
  return is_lazy ? closure(expr, env) : set;
}

std::span<Value> Evaluator::domains_of(const Expr& binder, const Env* env) {
  const std::span<Value> sets = arena_.array<Value>(binder.bounds.size());
  for (std::size_t i = 0; i < sets.size(); ++i) {
    sets[i] = any_set(binder[i], env);
    if (sets[i].kind() == Kind::UnreadSet) sets[i] = resolve(sets[i], binder[i]);
  }
  return sets;
}

void Evaluator::for_each_mapped(const Expr& map, const Env* env, FunctionRef<void(const Env*)> visit) {
  const std::span<Value> sets = arena_.array<Value>(map.bounds.size());
  for (std::size_t i = 0; i < sets.size(); ++i) {
    if (const Value sole = sole_element(map, env, i)) {
      // Its element may be lazy, which is harmless in a set that is only gone through.
      Object* const set = new_object(arena_, Kind::Set, 1);
      set->items().front() = sole;
      sets[i] = Value(set);
    } else {
      sets[i] = any_set(map[i], env);
      if (sets[i].kind() == Kind::UnreadSet) sets[i] = resolve(sets[i], map[i]);
    }
  }
  for_each_binding(map, sets, 0, env, visit);
}

/// Visits the expression for each element of `{a, b}` or `{e : x \in S}`.
void Evaluator::for_each_listed(const Expr& sets, const Env* env, FunctionRef<void(Scoped)> visit) {
  if (sets.op == Op::Map) {
    for_each_mapped(sets, env, [&](const Env* inner) { visit({&sets.last(), inner}); });
    return;
  }
  for (const Expr* const set : sets.operands) visit({set, env});
}

/// Visits the elements as expressions, and returns nothing, if they are listed here or in a Closure.
Value Evaluator::listed_or_whole(const Expr& sets, const Env* env, FunctionRef<void(Scoped)> visit) {
  const Value whole = sets.op == Op::Set || sets.op == Op::Map ? closure(sets, env) : any_set(sets, env);
  if (!is_closure_of(Op::Set, whole) && !is_closure_of(Op::Map, whole)) return resolve(whole, sets);
  const Closure& listed = closure_of(whole);
  const AsMade as_made(*this, listed);
  for_each_listed(*listed.scoped.expr, listed.scoped.env, visit);
  return {};
}

/// It is left as a Closure if it `may_be_lazy` and one of the sets is large or infinite.
Value Evaluator::union_of_all(const Expr& expr, const Env* env, bool may_be_lazy) {
  boost::container::small_vector<Value, 16> sets;
  const Value whole = listed_or_whole(expr[0], env, [&, outer = now_.trip](Scoped set) {
    if (!sets.emplace_back(any_set(*set.expr, set.env)).is_interned()) keep(outer);
  });
  if (whole) std::ranges::copy(whole.items(), std::back_inserter(sets));
  if (may_be_lazy && std::ranges::any_of(sets, is_large_set)) {
    const Value candidates = candidates_in({sets.data(), sets.size()}, expr);
    if (!candidates) return closure(expr, env);
    return subset_of(candidates, expr, env, [&](Value element) {
      return std::ranges::any_of(sets, [&](Value set) { return contains(set, element, expr) == Membership::Yes; });
    });
  }
  return collect([&](auto add) {
    for (Value set : sets) {
      set = resolve(set, expr);
      if (set.kind() != Kind::Set)
        throw EvaluationError(expr.span, fmt::format("UNION takes a set of sets, but one element is {}", quote(set)));
      for (const Value element : set.items()) add(element);
    }
  });
}

/// Returns the value of the expression of a Closure that has no Generator.
Value Evaluator::build(const Expr& expr, const Env* env) {
  switch (expr.op) {
    case Op::Function: return function(expr, env, false);
    case Op::Set: return set_of(expr, env, false);
    case Op::Map: return map(expr, env, false);
    case Op::Filter:
      return collect([&](auto add) {
        for_each(expr[0], env, [&](Value element) {
          if (passes(expr, element, env)) add(element);
          return true;
        });
      });
    case Op::UnionOf: return union_of_all(expr, env, false);
    case Op::Union: {
      const Value first = set_value(expr[0], env);
      return union_of(arena_, first, set_value(expr[1], env));
    }
    case Op::Intersection:
    case Op::Difference: {
      const auto through = [&](std::size_t operand) {
        return collect([&](auto add) {
          for_each(expr[operand], env, [&](Value element) {
            if (has_member(expr[1 - operand], env, element) == (expr.op == Op::Intersection)) add(element);
            return true;
          });
        });
      };
      if (expr.op == Op::Difference) return through(0);
      if (!is_finite({&expr[0], env})) return through(1);
      // The second operand may lack all the holes of the first.
      Value both;
      const std::exception_ptr error = error_in([&] { both = through(0); });
      if (error && !(is_of_a_filter(error) && is_finite({&expr[1], env}))) std::rethrow_exception(error);
      return error ? through(1) : both;
    }
    default:
      if (expr.op == Op::Seq && is_empty({&expr[0], env}))
        return sorted_set(arena_, std::array{make_sequence(arena_, {})});
      throw InputError(expr.span, fmt::format("{} is infinite, so its elements cannot be listed; a configuration can "
                                              "replace it with '<-'",
                                              expr.span.quote()));
  }
}

bool Evaluator::for_each(const Expr& set, const Env* env, Visit visit) {
  if (set.op != Op::Range || set.is_closed_constant()) return for_each_in(any_set(set, env), set, visit);
  return generate(generator(set, parts_of(set, env)), visit);
}

bool Evaluator::for_each_in(Value set, const Expr& site, Visit visit) {
  // A constant that is not too large is built once.
  if (const std::optional<Generator> all = generator_of(set);
      all && (all->size > few_elements || !closure_of(set).scoped->is_closed_constant()))
    return generate(*all, visit);
  return std::ranges::all_of(resolve(set, site).items(),
                             [&](Value element) { return trip([&] { return visit(element); }); });
}

/// A symmetric state may have the elements in another order, and so come to an error before it comes to the answer.
bool Evaluator::holds_of_all(Value set, const Expr& site, Visit holds) {
  if (!watches_symmetry()) return for_each_in(set, site, holds);
  set = set.kind() == Kind::Closure ? built_if_small(set, site) : resolve(set, site);
  if (set.is_lazy() || !constants_.symmetry()->moves_part_of(set)) return for_each_in(set, site, holds);
  bool all = true;
  for_each_in(set, site, [&](Value element) {
    if (all) {
      all = holds(element);
    } else if (!succeeds([&] { holds(element); })) {
      note_asymmetry(site);
    }
    return true;
  });
  return all;
}

bool Evaluator::is_empty(Scoped set) {
  return is_finite(set) && for_each(*set.expr, set.env, [](Value /*element*/) { return false; });
}

bool Evaluator::is_finite(Scoped set) {
  const Value lazy = any_set(*set.expr, set.env);
  if (lazy.kind() != Kind::Closure || is_partial(lazy)) return true;
  const AsMade as_made(*this, closure_of(lazy));
  set = closure_of(lazy).scoped;
  switch (set->op) {
    case Op::Nat:
    case Op::Int:
    case Op::Strings: return false;
    case Op::Set:
    case Op::Map:
    case Op::Range: return true;
    case Op::Seq: return is_empty(set[0]);
    case Op::Powerset: return is_finite(set[0]);
    case Op::Union: return is_finite(set[0]) && is_finite(set[1]);
    case Op::Difference:
      if (const bool is_first = is_finite(set[0]); is_first || is_finite(set[1])) return is_first;
      break;
    case Op::Intersection:
      if (is_finite(set[0]) || is_finite(set[1])) return true;
      break;
    case Op::Filter:
      if (is_finite(set[0])) return true;
      break;
    case Op::FunctionSet:
      if (is_finite(set[0])) return is_empty(set[0]) || is_finite(set[1]);
      break;
    case Op::Product:
    case Op::RecordSet: {
      const auto is_factor = [&](const Expr* each) { return set->op == Op::Product || each->op != Op::String; };
      return std::ranges::all_of(set->operands,
                                 [&](const Expr* each) { return !is_factor(each) || is_finite({each, set.env}); }) ||
             std::ranges::any_of(set->operands,
                                 [&](const Expr* each) { return is_factor(each) && is_empty({each, set.env}); });
    }
    default: break;
  }
  // Only listing it can tell.
  return static_cast<bool>(resolve(lazy, *set.expr));
}

}  // namespace weft::tla
