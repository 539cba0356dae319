#include "reports/words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "reports/format/terminal.h"

namespace weft::reports {
namespace {

using Ending = properties::Replay::Ending;

std::string_view reason(explorer::Limit limit) {
  switch (limit) {
    case explorer::Limit::Time: return "the time limit ended the search";
    case explorer::Limit::Memory: return "memory ran out";
    case explorer::Limit::Depth: return "the depth limit ended the search";
    case explorer::Limit::Disk: return "the disk failed the search";
    default: return "interrupted";
  }
}

bool is_unreached(const properties::Violation& violation) {
  return violation.trace.empty() && !violation.missing && violation.flaw.kind != lts::Flaw::Assumption;
}

std::string lasso_shape(const properties::Violation& violation, std::size_t stem) {
  const std::size_t loop = violation.steps() - stem;
  return counted(stem, "step") + (loop == 0 ? ", then rest" : ", then a loop of " + with_commas(loop));
}

std::string extent_of_search(const properties::Verdict& verdict) {
  if (!verdict.violation) {
    if (verdict.outcome != properties::Outcome::Incomplete) return "";
    if (verdict.limit == explorer::Limit::Vacuous) return "no violation, but the check is vacuous";
    return fmt::format("{} at depth {}; no violation so far", reason(verdict.limit), verdict.counts.depth);
  }
  const properties::Violation& violation = *verdict.violation;
  if (violation.missing) return violation.missing->steps ? counted(violation.steps(), "step") : "";
  if (violation.loop) return lasso_shape(violation, *violation.loop);
  if (violation.trace.empty()) return "";
  const std::string steps = counted(violation.steps(), "step");
  if (violation.shortest) return "shortest trace, " + steps;
  return fmt::format("{}; {} before a shorter trace was ruled out", steps, reason(verdict.limit));
}

std::string extent_of(const SimulationFacts& facts, const properties::Verdict& verdict) {
  if (!verdict.violation) {
    return fmt::format("seed {}; no violation in random runs of up to {}, which proves nothing", facts.seed,
                       counted(facts.depth, "step"));
  }
  if (verdict.violation->flaw.kind == lts::Flaw::Assumption) return "";
  const std::size_t steps = verdict.violation->steps();
  return fmt::format("seed {}; a random run of {}{}", facts.seed, counted(facts.steps_at_first, "step"),
                     steps < facts.steps_at_first ? ", shortened to " + with_commas(steps) : "");
}

std::string finding_of(const ReplayFacts& facts, const properties::Verdict& verdict) {
  const std::string sought = facts.property.empty() ? "nothing" : facts.property;
  switch (facts.ending) {
    case Ending::Reproduced:
      if (facts.adapted == 0) return "the bug is still there";
      return fmt::format("the bug is still there, with {} added, changed or left out", counted(facts.adapted, "step"));
    case Ending::Undecided:
      return fmt::format("{} before it was known whether {} fails", reason(verdict.limit), sought);
    default: break;
  }
  if (verdict.violation)
    return facts.property.empty() ? "it now ends in a violation" : sought + " does not fail on it, but this does";
  if (facts.ending == Ending::Completed)
    return fmt::format("every step can be taken, and {} {}", sought,
                       facts.property.empty() ? "fails" : "does not fail");
  return fmt::format("step {} can no longer be taken: {}", facts.followed, facts.stuck_at);
}

}  // namespace

std::string_view name_of(properties::Outcome outcome) {
  switch (outcome) {
    case properties::Outcome::Verified: return "verified";
    case properties::Outcome::Violated: return "violated";
    case properties::Outcome::Incomplete: break;
  }
  return "incomplete";
}

std::string_view name_of(explorer::Limit limit) {
  switch (limit) {
    case explorer::Limit::Time: return "time";
    case explorer::Limit::Memory: return "memory";
    case explorer::Limit::Interrupt: return "interrupt";
    case explorer::Limit::Depth: return "depth";
    case explorer::Limit::Disk: return "disk";
    case explorer::Limit::Vacuous: return "vacuous";
    case explorer::Limit::None: break;
  }
  return "none";
}

std::string_view name_of(lts::Transfer::Kind kind) {
  constexpr std::array<std::string_view, 5> names{"send", "receive", "read", "lose", "repeat"};
  return names[static_cast<std::size_t>(kind)];
}

std::string title_of(const properties::PropertyVerdict& property) {
  if (property.name != properties::name_of_check(property.kind)) return property.name;
  if (property.kind == lts::Flaw::DataRace) return "no data race";
  if (property.kind == lts::Flaw::Assumption) return "every assumption";
  const bool is_noun = property.kind == lts::Flaw::Deadlock || property.kind == lts::Flaw::Overflow ||
                       property.kind == lts::Flaw::Misuse || property.kind == lts::Flaw::Error;
  return "no " + property.name + (is_noun ? "" : " failure");
}

std::string_view verdict_of(const CheckReport& report) {
  const bool is_gone = report.replay && !report.verdict.violation && report.replay->ending != Ending::Undecided;
  return is_gone ? "not-reproduced" : name_of(report.verdict.outcome);
}

std::string headline_of(const CheckReport& report) {
  const bool is_within_bounds = report.verdict.outcome == properties::Outcome::Verified && report.verdict.bounded;
  return std::string(verdict_of(report)) + (is_within_bounds ? " within bounds" : "");
}

std::string_view why_no_trace(explorer::Limit limit) {
  switch (limit) {
    case explorer::Limit::Time: return "the time limit came before it was ready";
    case explorer::Limit::Memory: return "memory ran out before it was ready";
    case explorer::Limit::Depth: return "the depth limit ended the search for it";
    case explorer::Limit::Disk: return "the disk failed before it was ready";
    default: return "weft was interrupted before it was ready";
  }
}

std::vector<std::string> vacuities(const properties::Verdict& verdict) {
  if (verdict.limit == explorer::Limit::Vacuous && verdict.counts.states == 0)
    return {"nothing could have failed: there is no initial state"};
  std::vector<std::string> sentences;
  for (const properties::PropertyVerdict& property : verdict.properties) {
    if (!property.vacuous.empty())
      sentences.push_back(fmt::format("{} could not have failed: {}", property.name, property.vacuous));
  }
  return sentences;
}

std::string length_of(const properties::Violation& violation) {
  if (violation.flaw.kind == lts::Flaw::Assumption) return "before the first state";
  if (violation.missing && !violation.missing->steps) return "on an endless run";
  return is_unreached(violation) ? "never true" : "in " + counted(violation.steps(), "step");
}

std::string subject_of(const lts::FlawDescription& flaw) {
  std::string subject = flaw.kind == lts::Flaw::Other ? "run-time error" : std::string(name_of(flaw.kind));
  const bool is_property = flaw.kind == lts::Flaw::Invariant || flaw.kind == lts::Flaw::Final;
  if (flaw.name == properties::name_of_check(flaw.kind)) {
    subject = name_of(flaw.kind);
  } else if (is_property || flaw.name.starts_with(subject + " ")) {
    subject = flaw.name;
  } else if (!flaw.name.empty()) {
    subject += ": " + flaw.name;
  }
  return subject;
}

std::vector<std::string> circumstances(const CheckReport& report) {
  std::vector<std::string> clauses;
  if (!report.variant.empty()) clauses.push_back("variant " + report.variant);
  if (!report.settings.empty()) clauses.push_back(fmt::format("with {}", fmt::join(report.settings, ", ")));
  if (report.simulation) {
    clauses.push_back(extent_of(*report.simulation, report.verdict));
  } else if (report.replay) {
    clauses.push_back(fmt::format("{} saved in {}", counted(report.replay->steps, "step"), report.replay->file));
  } else if (report.by_hand) {
    clauses.push_back(counted(std::max<std::size_t>(report.trace().size(), 1) - 1, "step") + " by hand");
  } else {
    clauses.push_back(extent_of_search(report.verdict));
  }
  std::erase(clauses, "");
  return clauses;
}

std::vector<std::string> provisos(const CheckReport& report) {
  std::vector<std::string> sentences;
  if (const auto& violation = report.verdict.violation; violation && violation->missing)
    sentences.push_back(fmt::format("no trace: {}", why_no_trace(violation->missing->limit)));
  std::ranges::copy(vacuities(report.verdict), std::back_inserter(sentences));
  std::ranges::copy(report.verdict.assumptions, std::back_inserter(sentences));
  if (!report.verdict.never_fired.empty())
    sentences.push_back(fmt::format("never fired: {}", fmt::join(report.verdict.never_fired, ", ")));
  if (!report.replay) return sentences;
  sentences.push_back(finding_of(*report.replay, report.verdict));
  if (report.verdict.violation) return sentences;
  if (report.replay->ending == Ending::Stuck && !report.replay->instead.empty())
    sentences.push_back(fmt::format("in its place there is: {}", fmt::join(report.replay->instead, "; ")));
  sentences.emplace_back("that is one run; 'weft check' tries them all");
  return sentences;
}

std::string outcome_text(const properties::PropertyVerdict& property, const properties::Verdict& verdict) {
  if (const auto& violation = property.violation)
    return (is_unreached(*violation) ? "" : "fails ") + length_of(*violation);
  if (property.outcome == properties::Outcome::Incomplete) return property.vacuous.empty() ? "open" : "vacuous";
  return verdict.runs_cut ? "holds, with runs cut" : "holds";
}

}  // namespace weft::reports
