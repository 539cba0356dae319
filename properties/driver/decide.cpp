#include "properties/driver/decide.h"

#include <fmt/format.h>

#include <algorithm>

#include "properties/liveness/acceptance.h"
#include "properties/liveness/fair_cycles.h"
#include "properties/liveness/possibility.h"

namespace weft::properties {
namespace {

using Kind = explorer::Property::Kind;

/// The first instance that no state and no step has met.
std::optional<std::uint32_t> unmet(const explorer::Property& property, const std::vector<bool>& met) {
  if (property.any_instance) return std::ranges::count(met, true) > 0 ? std::nullopt : std::optional(0U);
  const auto first = std::ranges::find(met, false);
  return first == met.end() ? std::nullopt : std::optional(static_cast<std::uint32_t>(first - met.begin()));
}

/// Of a liveness property that no run refutes. If a goal is met in no state, that can only be because every run that
/// waits for it was cut.
std::string why_goal_is_untested(const explorer::Property& property, const std::vector<bool>& met) {
  const std::uint32_t claims = property.kind == Kind::Possible ? property.instances : property.instances / 2;
  std::uint32_t untested = 0;
  for (Claim claim{property.kind}; claim.index < claims; ++claim.index) {
    const bool is_called_for = property.kind != Kind::LeadsTo || met[claim.premise()];
    const bool is_met = met[property.kind == Kind::Possible ? claim.index : claim.goal()];
    if (is_called_for && !is_met) ++untested;
  }
  if (untested == 0) return "";
  return fmt::format("{}no state meets its goal, and only runs that were cut excuse that",
                     untested < claims ? fmt::format("for {} of its {} instances ", untested, claims) : "");
}

/// Empty if it could have failed.
std::string why_vacuous(const explorer::Property& property, const std::vector<bool>& met) {
  if (property.needs_graph()) return why_goal_is_untested(property, met);
  // That no state at rest is a deadlock is well shown by there being none.
  const bool needs_rest =
      property.kind == Kind::AtRest && property.flaw != explorer::Flaw::Deadlock && !property.is_literally_true;
  return needs_rest && unmet(property, met) ? "no state is at rest, so it was never evaluated" : "";
}

}  // namespace

void rule_on_safety(Docket& docket) {
  for (std::size_t i = 0; i < docket.size(); ++i) {
    if (i >= docket.deadlock() || docket.properties()[i].kind <= Kind::OfSteps) docket[i].outcome = Outcome::Verified;
  }
}

void rule_on_liveness(Docket& docket, const Explored& explored) {
  const std::vector<bool> wanted = docket.on_graph();
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!wanted[i] || docket[i].finding) continue;
    const explorer::Property& property = docket.properties()[i];
    docket[i].finding =
        property.needs_fairness() ? find_starvation(explored, i, property) : find_trap(explored, i, property.instances);
    if (!explored.control.stopped()) docket[i].outcome = Outcome::Verified;
  }
}

void rule_on_what_was_met(Docket& docket, const Tally& tally, bool complete, Verdict& verdict) {
  verdict.bounded = tally.dropped;
  for (std::size_t i = 0; i < docket.properties().size(); ++i) {
    const explorer::Property& property = docket.properties()[i];
    if (!docket[i].open || docket[i].finding || (property.is_judged() && property.kind != Kind::Reachable)) continue;
    const std::optional<std::uint32_t> missing = unmet(property, tally.met[i]);
    if (property.kind == Kind::Bound && !missing) {
      verdict.assumptions.push_back(property.name);
      verdict.bounded = true;
    }
    if (property.kind == Kind::Exercised && missing && complete) verdict.never_fired.push_back(property.name);
    if (property.kind != Kind::Reachable) continue;
    if (!missing) docket[i].outcome = Outcome::Verified;
    if (missing && complete) docket[i].finding = {.kind = Finding::Kind::Unreached, .subject = i, .instance = *missing};
  }
}

bool rule_on_vacuity(Docket& docket, const Tally& tally, bool has_states) {
  bool any = !has_states;
  for (std::size_t i = 0; i < docket.size(); ++i) {
    Docket::Case& each = docket[i];
    if (!each.listed || each.finding || each.outcome != Outcome::Verified) continue;
    if (!has_states) {
      each.vacuous = "there is no initial state";
    } else if (i < docket.deadlock()) {
      each.vacuous = why_vacuous(docket.properties()[i], tally.met[i]);
    }
    if (each.vacuous.empty()) continue;
    each.outcome = Outcome::Incomplete;
    any = true;
  }
  return any;
}

}  // namespace weft::properties
