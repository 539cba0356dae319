// As in TLC, a condition that has no value for some element is an error only if that element is asked about. Such a
// set is worked out once for all its elements, so that a recursion over it takes no longer than one without an error.

#include <algorithm>
#include <utility>
#include <vector>

#include "lang/tla/eval/evaluator.h"

namespace weft::tla {

/// Returns the `candidates` of which something holds: a Set, or a partial one. With many holes it is a Closure of
/// `expr` instead, but not within a recursion, where that would start a chain.
Value Evaluator::subset_of(Value candidates, const Expr& expr, const Env* env, Visit holds) {
  constexpr std::uint64_t many = 1000;
  const bool may_give_up = now_.recursion == 0;
  const bool has_many_candidates = candidates.is_lazy() || candidates.size() > many;
  if (may_give_up && has_many_candidates && has_many_holes_[expr.id]) return closure(expr, env);
  std::vector<std::pair<Value, Value>> holes;
  std::uint64_t errors = 0;  // those of the holes, with the holes of the sets within them
  const Value members = collect([&](auto add) {
    for_each_in(candidates, expr[0], [&](Value element) {
      bool is_member = false;
      const std::uint64_t before = holes_;
      if (std::exception_ptr error = error_in([&] { is_member = holds(element); })) {
        errors += ++holes_ - before;
        holes.emplace_back(element, Value::integer(static_cast<std::int64_t>(note_error(std::move(error)))));
      }
      if (is_member) add(element);
      return !may_give_up || errors <= many;
    });
  });
  if (may_give_up && errors > many) {
    has_many_holes_[expr.id] = true;
    return closure(expr, env);
  }
  if (holes.empty()) return members;
  Closure result = lazy(expr, env);
  result.partial = arena_.make(Partial{members, make_function(arena_, holes), &errors_});
  return Value(arena_.make(result));
}

/// Returns all that may be in any of the sets, or nothing if one is a Closure that is neither partial nor small.
Value Evaluator::candidates_in(std::span<const Value> sets, const Expr& site) {
  if (!std::ranges::all_of(sets, [](Value set) { return is_partial(set) || is_small(set); })) return {};
  Value all = sorted_set(arena_, {});
  for (const Value set : sets) {
    const Partial* const partial = is_partial(set) ? closure_of(set).partial : nullptr;
    if (partial != nullptr) all = union_of(arena_, all, domain_of(arena_, partial->holes));
    all = union_of(arena_, all, partial != nullptr ? partial->members : resolve(set, site));
  }
  return all;
}

bool Evaluator::passes(const Expr& filter, Value element, const Env* env) {
  try {
    return holds_of(filter, element, env);
  } catch (EvaluationError& error) {
    error.is_of_a_filter = true;
    throw;
  }
}

bool Evaluator::is_of_a_filter(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const EvaluationError& known) {
    return known.is_of_a_filter;
  }
}

bool Evaluator::is_partial_subset(const Partial& subset, const Expr& set, const Env* env) {
  const auto is_in_set = [&](Value element) { return has_member(set, env, element); };
  if (!std::ranges::all_of(subset.members.items(), is_in_set)) return false;
  for (std::size_t hole = 0; hole < subset.holes.size(); ++hole) {
    if (!is_in_set(subset.holes.key(hole))) fail_at_hole(subset, hole);
  }
  return true;
}

/// Returns its position in `errors_`.
std::size_t Evaluator::note_error(std::exception_ptr error) {
  constants_.values().memory().require(errors_.size() * bytes_of_an_error);
  errors_.push_back(std::move(error));
  return errors_.size() - 1;
}

/// Returns the set, which outlives the Evaluation if it is partial. Under a symmetry its parts must be seen each time.
Value Evaluator::keep_partial(const Expr& constant, Value set) {
  if (!is_partial(set) || constants_.symmetry() != nullptr) return set;
  const Partial& partial = *closure_of(set).partial;
  std::vector<std::exception_ptr> errors;
  Object* const holes = new_object(arena_, Kind::Function, partial.holes.size(), partial.holes->domain);
  for (std::size_t i = 0; i < partial.holes.size(); ++i) {
    holes->items()[i] = Value::integer(static_cast<std::int64_t>(i));
    errors.push_back((*partial.errors)[partial.holes[i].number()]);
  }
  const Partial interned{constants_.values().intern(partial.members), constants_.values().intern(Value(holes))};
  KeptPartial& kept = kept_partials_[&constant] = {std::move(errors), interned, lazy(constant, nullptr)};
  kept.partial.errors = &kept.errors;
  kept.closure.partial = &kept.partial;
  return Value(&kept.closure);
}

bool Evaluator::is_in_partial(const Partial& set, Value element) {
  if (const std::optional<std::size_t> hole = find_key(set.holes, element)) fail_at_hole(set, *hole);
  return find_element(set.members, element).has_value();
}

void Evaluator::fail_at_hole(const Partial& set, std::size_t hole) {
  std::rethrow_exception((*set.errors)[set.holes[hole].number()]);
}

}  // namespace weft::tla
