#include "properties/safety/property_table.h"

#include <algorithm>
#include <utility>

namespace weft::properties {
namespace {

bool is_worse(const PropertyVerdict& a, const PropertyVerdict& b) {
  if (!b.violation) return a.outcome != Outcome::Verified;
  return a.violation && a.violation->steps() < b.violation->steps();
}

}  // namespace

using lts::Flaw;

std::string name_of_check(Flaw flaw) {
  std::string name(name_of(flaw));
  std::ranges::replace(name, '-', '_');
  return name;
}

PropertyTable::PropertyTable(const explorer::System& system, const CheckOptions& options)
    : properties_(system.properties()) {
  const auto named = [&](const std::string& name) { return std::ranges::count(options.only, name) > 0; };
  const auto add_check = [&](const std::string& name, Flaw flaw) {
    const bool wanted = options.only.empty() || named(name) || named(name_of_check(flaw));
    const bool checked = wanted && (options.deadlock || flaw != Flaw::Deadlock);
    cases_.push_back({name, flaw, checked, checked});
  };
  for (const lts::Property& property : properties_) {
    if (property.is_judged()) {
      add_check(property.name, property.flaw);
    } else {
      cases_.push_back({property.name, property.flaw, false, true});
    }
  }
  add_check(name_of_check(Flaw::Deadlock), Flaw::Deadlock);
  if (!system.must_move()) cases_.back().listed = cases_.back().open = false;
  for (std::size_t kind = 0; kind < lts::flaw_kinds; ++kind) {
    const auto flaw = static_cast<Flaw>(kind);
    const std::string name = name_of_check(flaw);
    const bool has_case =
        std::ranges::count(cases_, flaw, &Case::flaw) > 0 && (flaw == Flaw::Invariant || flaw > Flaw::Other);
    cases_.push_back({name, flaw, named(name) && !has_case, true});
  }
}

std::size_t PropertyTable::subject_of(const lts::Fault& fault) const {
  return fault.property ? static_cast<std::size_t>(*fault.property)
                        : deadlock() + 1 + static_cast<std::size_t>(fault.flaw);
}

std::vector<bool> PropertyTable::on_graph() const {
  std::vector<bool> wanted(properties_.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i] = cases_[i].open && properties_[i].needs_graph();
  return wanted;
}

const Candidate* PropertyTable::first_candidate() const {
  const Candidate* first = nullptr;
  for (const Case& each : cases_) {
    if (each.candidate && (first == nullptr || each.candidate->precedes(*first))) first = &*each.candidate;
  }
  return first;
}

bool PropertyTable::all_violated() const {
  const auto is_violated = [&](const Case& asked) {
    return std::ranges::any_of(cases_, [&](const Case& each) { return each.candidate && each.name == asked.name; });
  };
  return first_candidate() != nullptr &&
         std::ranges::all_of(cases_, [&](const Case& each) { return !each.listed || is_violated(each); });
}

/// A bound without a value cuts the run too.
bool PropertyTable::any_step_failed() const {
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    const bool cuts = i > deadlock() || (i < deadlock() && properties_[i].kind == lts::Property::Kind::Bound);
    if (cuts && cases_[i].candidate) return true;
  }
  return false;
}

Violation PropertyTable::without_trace(const Candidate& candidate) const {
  Violation violation{.flaw = {cases_[candidate.subject].flaw}, .shortest = false};
  if (candidate.subject < properties_.size()) {
    violation.flaw.name = properties_[candidate.subject].name;
    violation.flaw.origin = properties_[candidate.subject].origin;
  }
  const bool has_length = candidate.kind != Candidate::Kind::FairCycle;
  if (candidate.kind != Candidate::Kind::Unreached)
    violation.missing = MissingTrace{.steps = has_length ? std::optional(candidate.steps()) : std::nullopt};
  return violation;
}

PropertyVerdict PropertyTable::failed(const Candidate& candidate, Violation violation) const {
  return {cases_[candidate.subject].name, cases_[candidate.subject].flaw, Outcome::Violated, std::move(violation)};
}

std::vector<PropertyVerdict> PropertyTable::verdicts() const {
  std::vector<PropertyVerdict> list;
  for (const Case& each : cases_) {
    if (!each.listed && !each.violation) continue;
    PropertyVerdict verdict{each.name, each.flaw, each.outcome, each.violation, each.vacuous};
    // A property fails by an assertion that it runs into, and so does that assertion.
    for (const Case& other : cases_) {
      if (!verdict.violation && each.flaw == Flaw::Assertion && other.violation &&
          other.violation->flaw.kind == Flaw::Assertion && other.violation->flaw.name == each.name)
        verdict = {each.name, each.flaw, Outcome::Violated, other.violation};
    }
    const auto same = std::ranges::find_if(
        list, [&](const PropertyVerdict& v) { return v.name == each.name && v.kind == each.flaw; });
    if (same == list.end()) {
      list.push_back(verdict);
    } else if (is_worse(verdict, *same)) {
      *same = verdict;
    }
  }
  return list;
}

}  // namespace weft::properties
