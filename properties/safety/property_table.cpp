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

using explorer::Flaw;

std::string name_of_check(Flaw flaw) {
  std::string name(name_of(flaw));
  std::ranges::replace(name, '-', '_');
  return name;
}

Docket::Docket(const explorer::System& system, const CheckOptions& options) : properties_(system.properties()) {
  const auto named = [&](const std::string& name) { return std::ranges::count(options.only, name) > 0; };
  const auto add_check = [&](const std::string& name, Flaw flaw) {
    const bool wanted = options.only.empty() || named(name) || named(name_of_check(flaw));
    const bool checked = wanted && (options.deadlock || flaw != Flaw::Deadlock);
    cases_.push_back({name, flaw, checked, checked});
  };
  for (const explorer::Property& property : properties_) {
    if (property.is_judged()) {
      add_check(property.name, property.flaw);
    } else {
      cases_.push_back({property.name, property.flaw, false, true});
    }
  }
  add_check(name_of_check(Flaw::Deadlock), Flaw::Deadlock);
  if (!system.must_move()) cases_.back().listed = cases_.back().open = false;
  for (std::size_t kind = 0; kind < explorer::flaw_kinds; ++kind) {
    const auto flaw = static_cast<Flaw>(kind);
    const std::string name = name_of_check(flaw);
    const bool has_case =
        std::ranges::count(cases_, flaw, &Case::flaw) > 0 && (flaw == Flaw::Invariant || flaw > Flaw::Other);
    cases_.push_back({name, flaw, named(name) && !has_case, true});
  }
}

std::size_t Docket::subject_of(const explorer::Fault& fault) const {
  return fault.property ? static_cast<std::size_t>(*fault.property)
                        : deadlock() + 1 + static_cast<std::size_t>(fault.flaw);
}

std::vector<bool> Docket::on_graph() const {
  std::vector<bool> wanted(properties_.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i] = cases_[i].open && properties_[i].needs_graph();
  return wanted;
}

const Finding* Docket::first_finding() const {
  const Finding* first = nullptr;
  for (const Case& each : cases_) {
    if (each.finding && (first == nullptr || each.finding->precedes(*first))) first = &*each.finding;
  }
  return first;
}

bool Docket::all_lost() const {
  const auto is_lost = [&](const Case& asked) {
    return std::ranges::any_of(cases_, [&](const Case& each) { return each.finding && each.name == asked.name; });
  };
  return first_finding() != nullptr &&
         std::ranges::all_of(cases_, [&](const Case& each) { return !each.listed || is_lost(each); });
}

/// A bound without a value cuts the run too.
bool Docket::any_step_failed() const {
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    const bool cuts = i > deadlock() || (i < deadlock() && properties_[i].kind == explorer::Property::Kind::Bound);
    if (cuts && cases_[i].finding) return true;
  }
  return false;
}

Violation Docket::without_trace(const Finding& finding) const {
  Violation violation{.flaw = {cases_[finding.subject].flaw}, .shortest = false};
  if (finding.subject < properties_.size()) {
    violation.flaw.name = properties_[finding.subject].name;
    violation.flaw.origin = properties_[finding.subject].origin;
  }
  const bool has_length = finding.kind != Finding::Kind::Starvation;
  if (finding.kind != Finding::Kind::Unreached)
    violation.missing = MissingTrace{.steps = has_length ? std::optional(finding.steps()) : std::nullopt};
  return violation;
}

PropertyVerdict Docket::failed(const Finding& finding, Violation violation) const {
  return {cases_[finding.subject].name, cases_[finding.subject].flaw, Outcome::Violated, std::move(violation)};
}

std::vector<PropertyVerdict> Docket::verdicts() const {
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
