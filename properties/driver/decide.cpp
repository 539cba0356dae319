#include "properties/driver/decide.h"

#include <algorithm>

namespace weft::properties {
namespace {

using Kind = lts::Property::Kind;

/// Returns why an entry that holds could not have failed, or else an empty string.
std::string why_vacuous(const PropertyTable& table, const Findings& findings, std::size_t entry) {
  if (findings.lacks_states) return "there is no initial state";
  if (entry >= table.deadlock()) return "";
  const lts::Property& property = table.properties()[entry];
  if (property.needs_graph()) return findings.completed.at(entry);
  // That no state at rest is a deadlock is well shown by there being none.
  const bool needs_rest =
      property.kind == Kind::AtRest && property.flaw != lts::Flaw::Deadlock && !property.is_literally_true;
  return needs_rest && findings.coverage.unmet(entry, property) ? "no state is at rest, so it was never evaluated" : "";
}

/// Has a pass shown that the entry holds? Each kind of property must say how that is done.
bool is_shown(const PropertyTable& table, const Findings& findings, std::size_t entry) {
  if (!table[entry].checked || findings.candidates.contains(entry)) return false;
  if (entry >= table.deadlock()) return findings.is_exhaustive;
  const lts::Property& property = table.properties()[entry];
  switch (property.kind) {
    case Kind::Invariant:
    case Kind::AtRest:
    case Kind::OfSteps: return findings.is_exhaustive;
    case Kind::Reachable: return !findings.coverage.unmet(entry, property);
    case Kind::Possible:
    case Kind::Temporal: return findings.completed.contains(entry);
    case Kind::Exercised:
    case Kind::Bound: break;
  }
  return false;
}

Outcome outcome_of(bool is_violated, bool holds) {
  if (is_violated) return Outcome::Violated;
  return holds ? Outcome::Verified : Outcome::Incomplete;
}

/// Tells of the bounds that were met, the rules that never fired, and the runs that a failure has truncated.
void add_remarks(const PropertyTable& table, const Findings& findings, Verdict& verdict) {
  verdict.bounded = findings.coverage.dropped;
  for (std::size_t i = 0; i < table.properties().size(); ++i) {
    const lts::Property& property = table.properties()[i];
    if (property.has_verdict() || findings.candidates.contains(i)) continue;
    const bool is_met = !findings.coverage.unmet(i, property);
    if (property.kind == Kind::Bound && is_met) {
      verdict.assumptions.push_back(property.name);
      verdict.bounded = true;
    }
    if (property.kind == Kind::Exercised && !is_met && findings.is_exhaustive)
      verdict.never_fired.push_back(property.name);
  }
  // A bound without a value truncates the run too.
  verdict.runs_cut = findings.is_exhaustive && std::ranges::any_of(findings.candidates, [&](const auto& each) {
                       return each.first > table.deadlock() ||
                              (each.first < table.deadlock() && table.properties()[each.first].kind == Kind::Bound);
                     });
}

}  // namespace

const Violation* Findings::first_violation() const {
  const auto first = candidates.empty() ? violations.end() : violations.find(by_precedence(candidates).front().entry);
  return first == violations.end() ? nullptr : &first->second;
}

Verdict decide(const PropertyTable& table, const Findings& findings, explorer::Limit limit) {
  Verdict verdict{.limit = limit,
                  .assumptions = findings.assumptions,
                  .statistics = findings.statistics,
                  .storage = findings.storage};
  std::map<std::size_t, PropertyVerdict> decided;
  bool all_hold = findings.is_exhaustive && findings.candidates.empty();
  bool is_vacuous = findings.is_exhaustive && findings.lacks_states;
  for (std::size_t i = 0; i < table.size(); ++i) {
    PropertyVerdict& each = decided[i] = {table[i].name, table[i].flaw};
    if (findings.violations.contains(i)) each.violation = findings.violations.at(i);
    const bool holds = table[i].listed && is_shown(table, findings, i);
    if (holds && findings.is_exhaustive) each.vacuous = why_vacuous(table, findings, i);
    each.outcome = outcome_of(each.violation.has_value(), holds && each.vacuous.empty());
    all_hold = all_hold && (holds || !table[i].listed);
    is_vacuous = is_vacuous || !each.vacuous.empty();
  }
  verdict.properties = table.verdicts(decided);
  if (const Violation* const first = findings.first_violation()) verdict.violation = *first;
  if (is_vacuous && !verdict.violation && limit == explorer::Limit::None) verdict.limit = explorer::Limit::Vacuous;
  verdict.outcome = outcome_of(verdict.violation.has_value(), all_hold && verdict.limit == explorer::Limit::None);
  add_remarks(table, findings, verdict);
  return verdict;
}

}  // namespace weft::properties
