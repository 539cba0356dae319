#include "properties/driver/decide.h"

#include <fmt/format.h>

#include <algorithm>

#include "properties/liveness/acceptance.h"
#include "properties/liveness/fair_cycles.h"
#include "properties/liveness/possibility.h"

namespace weft::properties {
namespace {

using Kind = lts::Property::Kind;

/// The first instance that no state and no step has met.
std::optional<std::uint32_t> unmet(const lts::Property& property, const std::vector<bool>& met) {
  if (property.any_instance) return std::ranges::count(met, true) > 0 ? std::nullopt : std::optional(0U);
  const auto first = std::ranges::find(met, false);
  return first == met.end() ? std::nullopt : std::optional(static_cast<std::uint32_t>(first - met.begin()));
}

/// Of a liveness property that no run refutes. If a goal is met in no state, that can only be because every run that
/// waits for it was cut.
std::string why_goal_is_untested(const lts::Property& property, const std::vector<bool>& met) {
  const std::uint32_t conditions = property.kind == Kind::Possible ? property.instances : property.instances / 2;
  std::uint32_t untested = 0;
  for (Acceptance acceptance{property.kind}; acceptance.index < conditions; ++acceptance.index) {
    const bool is_called_for = property.kind != Kind::LeadsTo || met[acceptance.premise()];
    const bool is_met = met[property.kind == Kind::Possible ? acceptance.index : acceptance.goal()];
    if (is_called_for && !is_met) ++untested;
  }
  if (untested == 0) return "";
  return fmt::format("{}no state meets its goal, and only runs that were cut excuse that",
                     untested < conditions ? fmt::format("for {} of its {} instances ", untested, conditions) : "");
}

/// Empty if it could have failed.
std::string why_vacuous(const lts::Property& property, const std::vector<bool>& met) {
  if (property.needs_graph()) return why_goal_is_untested(property, met);
  // That no state at rest is a deadlock is well shown by there being none.
  const bool needs_rest =
      property.kind == Kind::AtRest && property.flaw != lts::Flaw::Deadlock && !property.is_literally_true;
  return needs_rest && unmet(property, met) ? "no state is at rest, so it was never evaluated" : "";
}

}  // namespace

void decide_safety(PropertyTable& table) {
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (i >= table.deadlock() || table.properties()[i].kind <= Kind::OfSteps) table[i].outcome = Outcome::Verified;
  }
}

void decide_liveness(PropertyTable& table, const ExploredGraph& explored) {
  const std::vector<bool> wanted = table.on_graph();
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!wanted[i] || table[i].candidate) continue;
    const lts::Property& property = table.properties()[i];
    table[i].candidate =
        property.needs_fairness() ? find_fair_cycle(explored, i, property) : find_trap(explored, i, property.instances);
    if (!explored.control.stopped()) table[i].outcome = Outcome::Verified;
  }
}

void decide_coverage(PropertyTable& table, const Coverage& coverage, bool complete, Verdict& verdict) {
  verdict.bounded = coverage.dropped;
  for (std::size_t i = 0; i < table.properties().size(); ++i) {
    const lts::Property& property = table.properties()[i];
    if (!table[i].open || table[i].candidate || (property.is_judged() && property.kind != Kind::Reachable)) continue;
    const std::optional<std::uint32_t> missing = unmet(property, coverage.met[i]);
    if (property.kind == Kind::Bound && !missing) {
      verdict.assumptions.push_back(property.name);
      verdict.bounded = true;
    }
    if (property.kind == Kind::Exercised && missing && complete) verdict.never_fired.push_back(property.name);
    if (property.kind != Kind::Reachable) continue;
    if (!missing) table[i].outcome = Outcome::Verified;
    if (missing && complete)
      table[i].candidate = {.kind = Candidate::Kind::Unreached, .subject = i, .instance = *missing};
  }
}

bool decide_vacuity(PropertyTable& table, const Coverage& coverage, bool has_states) {
  bool any = !has_states;
  for (std::size_t i = 0; i < table.size(); ++i) {
    PropertyTable::Case& each = table[i];
    if (!each.listed || each.candidate || each.outcome != Outcome::Verified) continue;
    if (!has_states) {
      each.vacuous = "there is no initial state";
    } else if (i < table.deadlock()) {
      each.vacuous = why_vacuous(table.properties()[i], coverage.met[i]);
    }
    if (each.vacuous.empty()) continue;
    each.outcome = Outcome::Incomplete;
    any = true;
  }
  return any;
}

}  // namespace weft::properties
