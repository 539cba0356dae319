#include "properties/check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <new>
#include <stdexcept>
#include <utility>

#include "explorer/threads.h"
#include "properties/driver/search_run.h"
#include "properties/driver/validate_options.h"

namespace weft::properties {
namespace {

using explorer::Limit;

bool is_stopped(CheckContext& context) { return context.comm.agree(context.control) != Limit::None; }

void start_again(CheckContext& context) {
  context.control.start_again();
  if (context.checkpointer != nullptr) context.checkpointer->start_again();
}

Verdict search_until_sound(CheckContext& context) {
  explorer::System& system = context.system;
  Plan& plan = context.plan;
  std::optional<PartialOrder::Reduction> reduction = PartialOrder::recall(system, context.options, plan.effort);
  while (true) {
    Verdict verdict = open_verdict(system, context.options);
    std::optional<PartialOrder::Reduction> next;
    bool is_misguided = false;
    bool had_candidate = false;
    try {
      SearchRun search_run(context, reduction ? &reduction->interference : nullptr);
      search_run.run(verdict);
      next = std::move(search_run.successor());
      is_misguided = search_run.is_misguided();
      had_candidate = search_run.has_candidate();
    } catch (const std::bad_alloc&) {
      if (context.comm.size() > 1) throw;
      context.control.stop(Limit::Memory);
    }
    if (verdict.violation || !(next || is_misguided || system.reduction_failed())) return verdict;
    if (system.reduction_failed()) {
      plan.evidence.push_back(system.evidence());
      system.abandon_failed_reduction();
    }
    reduction = std::move(next);
    plan.effort = reduction ? reduction->effort : 0;
    if (is_stopped(context)) {
      verdict = open_verdict(system, context.options);
      if (had_candidate && !is_misguided)
        verdict.assumptions.emplace_back(
            "a failure was seen that symmetry may have caused; a search without it would tell");
      return verdict;
    }
    start_again(context);
  }
}

/// Partial-order reduction finds a violation if there is one, but not the shortest, nor all of them.
Verdict search_for_shortest(CheckContext& context) {
  std::optional<Verdict> first;
  if (!context.plan.seeks_shortest) {
    first = search_until_sound(context);
    if (!first->violation || first->violation->shortest || is_stopped(context)) return *first;
    context.plan.effort = 0;
    context.plan.seeks_shortest = true;
    start_again(context);
  }
  Verdict plain = search_until_sound(context);
  if (!plain.violation && !context.control.stopped() && !context.known().candidates().empty())
    throw std::logic_error("only the reduced search finds a violation");
  // A longer trace is better than none.
  return plain.violation && !plain.violation->missing ? plain : first.value_or(plain);
}

/// Takes the inquiry to the search that its checkpoint is of.
void recall(CheckContext& context, Checkpointer& checkpointer) {
  explorer::System& system = context.system;
  try {
    for (const std::string& evidence : checkpointer.plan().evidence) {
      system.accept_evidence(evidence);
      system.abandon_failed_reduction();
      context.plan.evidence.push_back(evidence);
    }
  } catch (const std::out_of_range&) {
    // The System has no such reduction now.
    checkpointer.reject();
    return;
  }
  context.plan = checkpointer.plan();
  const std::optional<SavedFindings>& saved = checkpointer.saved();
  if (!saved) return;
  const PropertyTable table(system, context.options);
  for (const Candidate& candidate : saved->known)
    context.known().add(candidate, table.failed(candidate, table.without_trace(candidate)));
}

}  // namespace

Verdict open_verdict(const explorer::System& system, const CheckOptions& options) {
  const PropertyTable table(system, options);
  Verdict verdict{.properties = table.verdicts(), .assumptions = system.assumptions()};
  if (!options.deadlock) verdict.assumptions.emplace_back("deadlock is not checked");
  if (!options.only.empty())
    verdict.assumptions.push_back(fmt::format("checked only: {}", fmt::join(options.only, ", ")));
  return verdict;
}

std::vector<std::string> checkable_names(const explorer::System& system) {
  const PropertyTable table(system, {});
  std::vector<std::string> names;
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (table[i].listed || i > table.deadlock()) names.push_back(table[i].name);
  }
  return names;
}

Verdict check(explorer::System& system, CheckOptions options, explorer::Control& control) {
  explorer::SingleProcess alone;
  if (options.scale.comm == nullptr) options.scale.comm = &alone;
  KnownViolations known;
  if (options.known == nullptr) options.known = &known;
  if (options.threads == 0) options.threads = explorer::default_threads(options.scale.comm->neighbours());
  const std::size_t budget = admit(system, options);
  std::optional<Checkpointer> checkpointer;
  if (!options.scale.checkpoint.empty()) checkpointer.emplace(system, options, control);
  CheckContext context{system, options, control, *options.scale.comm, budget, checkpointer ? &*checkpointer : nullptr};
  if (checkpointer) recall(context, *checkpointer);

  Verdict verdict;
  explorer::on_threads(options.threads, [&](std::size_t /*threads*/) { verdict = search_for_shortest(context); });
  verdict.counts = control.counts();
  if (const Limit limit = context.comm.agree(control); limit != Limit::None) {
    verdict.limit = limit;
    context.known().add_to(verdict, options.all);
  } else if (checkpointer && checkpointer->is_revalidating()) {
    // The saved search went on beyond the end of this one.
    checkpointer->reject();
  }
  verdict.storage.ranks = context.comm.size();
  if (checkpointer) checkpointer->record(verdict.storage);
  if (verdict.outcome == Outcome::Incomplete && verdict.limit == Limit::None)
    throw std::logic_error("the search ended early for no reason");
  // The judges of liveness give up in silence once they are stopped.
  if (verdict.outcome == Outcome::Verified && verdict.limit != Limit::None) verdict.outcome = Outcome::Incomplete;
  return verdict;
}

}  // namespace weft::properties
