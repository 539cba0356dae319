#include "properties/traces/counterexamples.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "properties/traces/trace_limits.h"
#include "properties/traces/validate.h"

namespace weft::properties {
namespace {

/// Returns nothing if a guess is refuted.
std::optional<Violation> counterexample(const CheckContext& context, const explorer::StateSpace& space,
                                        const Candidate& candidate, const Tracing& tracing) {
  using explorer::Limit;
  std::optional<Violation> violation;
  explorer::Control own;
  const auto rebuild = [&] {
    const auto path = candidate.state.empty() ? std::vector<lts::State>{}
                                              : space.path_to(candidate.state, candidate.depth, tracing.poll);
    violation = validate(tracing, path, candidate);
  };
  own.stop(explorer::until_limit([&] { context.unless_refuted(rebuild); }));
  const Limit limit = context.comm().agree(own);
  context.control.stop(limit);
  if (context.speculation().is_refuted()) return std::nullopt;
  if (limit == Limit::None && violation) return violation;
  if (limit == Limit::None || !context.is_certain(candidate)) context.speculation().suspect(candidate.state);
  if (context.speculation().is_refuted()) return std::nullopt;
  if (limit == Limit::None) throw std::logic_error("a counterexample does not replay");
  context.make_known(candidate);
  return without_trace(context, candidate, limit);
}

}  // namespace

std::map<std::size_t, Violation> counterexamples(const CheckContext& context, const explorer::StateSpace& space,
                                                 const Candidates& candidates, bool is_reduced) {
  using Phase = explorer::Control::Phase;
  if (candidates.empty() || context.speculation().is_refuted()) return {};
  context.control.enter(Phase::Tracing);
  const bool was_stopped = context.comm().agree(context.control) != explorer::Limit::None;
  TraceLimits limits(context.control, context.options.max_memory);
  std::map<std::size_t, Violation> violations;
  // If a limit comes, the trace to have is the one that is shown.
  for (const Candidate& candidate : by_precedence(candidates)) {
    const bool is_of_a_run = candidate.kind < Candidate::Kind::Unreached;
    if (is_of_a_run && !violations.empty() && !context.options.all) continue;
    // One formula over actions may be dozens of properties, of which only the first is shown.
    const auto has_its_name = [&](const auto& each) {
      return context.table[each.first].name == context.table[candidate.entry].name &&
             context.table[each.first].flaw == context.table[candidate.entry].flaw;
    };
    if (!is_of_a_run && !context.system.actions().empty() && std::ranges::any_of(violations, has_its_name)) continue;
    std::optional<Violation> violation = counterexample(context, space, candidate, {context, [&] { limits.poll(); }});
    if (!violation) {
      context.control.enter(Phase::Searching);
      return {};
    }
    violation->shortest =
        !(is_of_a_run && is_reduced) && (!was_stopped || (is_of_a_run && candidate.steps() + 1 < space.levels()));
    context.known.add(candidate, context.table.failed(candidate, *violation));
    violations.emplace(candidate.entry, std::move(*violation));
  }
  return violations;
}

}  // namespace weft::properties
