#include "properties/rulings.h"

#include <algorithm>

#include "properties/fair_cycles.h"
#include "properties/possibility.h"

namespace weft::properties {
namespace {

using Kind = explorer::Property::Kind;

/// The first instance that no state and no step has met.
std::optional<std::uint32_t> unmet(const explorer::Property& property, const std::vector<bool>& met) {
  if (property.any_instance) return std::ranges::count(met, true) > 0 ? std::nullopt : std::optional(0U);
  const auto first = std::ranges::find(met, false);
  return first == met.end() ? std::nullopt : std::optional(static_cast<std::uint32_t>(first - met.begin()));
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
  for (std::size_t i = 0; i < docket.properties().size(); ++i) {
    const explorer::Property& property = docket.properties()[i];
    if (!docket[i].open || docket[i].finding || (property.is_judged() && property.kind != Kind::Reachable)) continue;
    const std::optional<std::uint32_t> missing = unmet(property, tally.met[i]);
    if (property.kind == Kind::Bound && !missing) verdict.assumptions.push_back(property.name);
    if (property.kind == Kind::Exercised && missing && complete) verdict.never_fired.push_back(property.name);
    if (property.kind != Kind::Reachable) continue;
    if (!missing) docket[i].outcome = Outcome::Verified;
    if (missing && complete) docket[i].finding = {.kind = Finding::Kind::Unreached, .subject = i, .instance = *missing};
  }
}

}  // namespace weft::properties
