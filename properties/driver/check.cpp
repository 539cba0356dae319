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

bool is_stopped(Inquiry& inquiry) { return inquiry.team.agree(inquiry.control) != Limit::None; }

void start_again(Inquiry& inquiry) {
  inquiry.control.start_again();
  if (inquiry.keeper != nullptr) inquiry.keeper->start_again();
}

Verdict search_until_sound(Inquiry& inquiry) {
  explorer::System& system = inquiry.system;
  Stage& stage = inquiry.stage;
  std::optional<PartialOrder::Reduction> reduction = PartialOrder::recall(system, inquiry.options, stage.effort);
  while (true) {
    Verdict verdict = open_verdict(system, inquiry.options);
    std::optional<PartialOrder::Reduction> next;
    bool is_misguided = false;
    bool had_finding = false;
    try {
      Attempt attempt(inquiry, reduction ? &reduction->interference : nullptr);
      attempt.run(verdict);
      next = std::move(attempt.successor());
      is_misguided = attempt.is_misguided();
      had_finding = attempt.has_finding();
    } catch (const std::bad_alloc&) {
      if (inquiry.team.size() > 1) throw;
      inquiry.control.stop(Limit::Memory);
    }
    if (verdict.violation || !(next || is_misguided || system.reduction_failed())) return verdict;
    if (system.reduction_failed()) {
      stage.evidence.push_back(system.evidence());
      system.abandon_failed_reduction();
    }
    reduction = std::move(next);
    stage.effort = reduction ? reduction->effort : 0;
    if (is_stopped(inquiry)) {
      verdict = open_verdict(system, inquiry.options);
      if (had_finding && !is_misguided)
        verdict.assumptions.emplace_back(
            "a failure was seen that symmetry may have caused; a search without it would tell");
      return verdict;
    }
    start_again(inquiry);
  }
}

/// Partial-order reduction finds a violation if there is one, but not the shortest, nor all of them.
Verdict search_for_shortest(Inquiry& inquiry) {
  std::optional<Verdict> first;
  if (!inquiry.stage.seeks_shortest) {
    first = search_until_sound(inquiry);
    if (!first->violation || first->violation->shortest || is_stopped(inquiry)) return *first;
    inquiry.stage.effort = 0;
    inquiry.stage.seeks_shortest = true;
    start_again(inquiry);
  }
  Verdict plain = search_until_sound(inquiry);
  if (!plain.violation && !inquiry.control.stopped() && !inquiry.known().findings().empty())
    throw std::logic_error("only the reduced search finds a violation");
  // A longer trace is better than none.
  return plain.violation && !plain.violation->missing ? plain : first.value_or(plain);
}

/// Takes the inquiry to the search that its checkpoint is of.
void recall(Inquiry& inquiry, Keeper& keeper) {
  explorer::System& system = inquiry.system;
  try {
    for (const std::string& evidence : keeper.stage().evidence) {
      system.accept_evidence(evidence);
      system.abandon_failed_reduction();
      inquiry.stage.evidence.push_back(evidence);
    }
  } catch (const std::out_of_range&) {
    // The System has no such reduction now.
    keeper.reject();
    return;
  }
  inquiry.stage = keeper.stage();
  const std::optional<Notes>& saved = keeper.saved();
  if (!saved) return;
  const Docket docket(system, inquiry.options);
  for (const Finding& finding : saved->known)
    inquiry.known().add(finding, docket.failed(finding, docket.without_trace(finding)));
}

}  // namespace

Verdict open_verdict(const explorer::System& system, const CheckOptions& options) {
  const Docket docket(system, options);
  Verdict verdict{.properties = docket.verdicts(), .assumptions = system.assumptions()};
  if (!options.deadlock) verdict.assumptions.emplace_back("deadlock is not checked");
  if (!options.only.empty())
    verdict.assumptions.push_back(fmt::format("checked only: {}", fmt::join(options.only, ", ")));
  return verdict;
}

std::vector<std::string> checkable_names(const explorer::System& system) {
  const Docket docket(system, {});
  std::vector<std::string> names;
  for (std::size_t i = 0; i < docket.size(); ++i) {
    if (docket[i].listed || i > docket.deadlock()) names.push_back(docket[i].name);
  }
  return names;
}

Verdict check(explorer::System& system, CheckOptions options, explorer::Control& control) {
  explorer::Solo solo;
  if (options.scale.team == nullptr) options.scale.team = &solo;
  KnownViolations known;
  if (options.known == nullptr) options.known = &known;
  if (options.threads == 0) options.threads = default_threads(options.scale.team->neighbours());
  const std::size_t budget = admit(system, options);
  std::optional<Keeper> keeper;
  if (!options.scale.checkpoint.empty()) keeper.emplace(system, options, control);
  Inquiry inquiry{system, options, control, *options.scale.team, budget, keeper ? &*keeper : nullptr};
  if (keeper) recall(inquiry, *keeper);

  Verdict verdict;
  on_threads(options.threads, [&](std::size_t /*threads*/) { verdict = search_for_shortest(inquiry); });
  verdict.counts = control.counts();
  if (const Limit limit = inquiry.team.agree(control); limit != Limit::None) {
    verdict.limit = limit;
    inquiry.known().add_to(verdict, options.all);
  } else if (keeper && keeper->is_revalidating()) {
    // The saved search went on beyond the end of this one.
    keeper->reject();
  }
  verdict.storage.ranks = inquiry.team.size();
  if (keeper) keeper->record(verdict.storage);
  if (verdict.outcome == Outcome::Incomplete && verdict.limit == Limit::None)
    throw std::logic_error("the search ended early for no reason");
  // The judges of liveness give up in silence once they are stopped.
  if (verdict.outcome == Outcome::Verified && verdict.limit != Limit::None) verdict.outcome = Outcome::Incomplete;
  return verdict;
}

}  // namespace weft::properties
