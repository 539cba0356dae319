#include "properties/check.h"

#include <new>
#include <stdexcept>
#include <utility>

#include "explorer/threads.h"
#include "properties/driver/search_run.h"
#include "properties/driver/validate_options.h"

namespace weft::properties {
namespace {

using explorer::Limit;

/// Searches until no other Plan is called for, or a limit comes. This is the only loop that starts a check again.
Findings search(const CheckContext& context, std::size_t budget, Checkpointer* checkpointer) {
  std::optional<Findings> longer;  // a violation that a reduced search has found
  for (Plan plan = checkpointer == nullptr ? Plan{} : checkpointer->first_plan();;) {
    SearchResult result;
    try {
      result = run_search(context, plan, budget, checkpointer);
    } catch (const std::bad_alloc&) {
      if (context.comm().size() > 1) throw;
      context.control.stop(Limit::Memory);
    }
    auto& [findings, next] = result;
    if (next && context.speculation().is_refuted()) {
      next->refutations.push_back(context.speculation().refutation());
      // The layout may fail only as a trace is made, after the last level.
      if (context.numbering().is_used()) context.control.lift_depth_limit();
      context.abandon_speculation();
    }
    const Violation* const violation = findings.first_violation();
    if (!next || context.comm().agree(context.control) != Limit::None) {
      if (plan.seeks_shortest && violation == nullptr && !context.control.stopped() &&
          !context.known.candidates().empty())
        throw std::logic_error("only the reduced search finds a violation");
      // A longer trace is better than none.
      return longer && (violation == nullptr || violation->missing) ? *longer : findings;
    }
    if (violation != nullptr) longer = std::move(findings);
    plan = std::move(*next);
    context.control.start_again();
    if (checkpointer != nullptr) checkpointer->start_again();
  }
}

}  // namespace

Verdict check(const CheckContext& context) {
  validate_options(context);
  const std::size_t budget = memory_budget(context);
  std::optional<Checkpointer> checkpointer;
  if (!context.options.scale.checkpoint.empty()) checkpointer.emplace(context);

  Findings findings;
  explorer::on_threads(context.options.threads, [&](std::size_t /*threads*/) {
    findings = search(context, budget, checkpointer ? &*checkpointer : nullptr);
  });
  const std::vector<std::string> standing = context.assumptions();
  findings.assumptions.insert(findings.assumptions.begin(), standing.begin(), standing.end());
  findings.storage.ranks = context.comm().size();
  const Limit limit = context.comm().agree(context.control);
  if (checkpointer) checkpointer->finish(limit, findings.storage);

  Verdict verdict = decide(context.table, findings, limit);
  verdict.counts = context.control.counts();
  if (limit != Limit::None) context.known.add_to(verdict, context.options.all);
  if (verdict.outcome == Outcome::Incomplete && verdict.limit == Limit::None)
    throw std::logic_error("the search ended early for no reason");
  return verdict;
}

}  // namespace weft::properties
