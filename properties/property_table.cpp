#include "properties/property_table.h"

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
    : properties_(system.properties()), has_deadlock_check_(system.must_move()) {
  const auto named = [&](const std::string& name) { return std::ranges::count(options.only, name) > 0; };
  const auto add_check = [&](const std::string& name, Flaw flaw) {
    // A false assumption leaves no states, so no other verdict would mean anything.
    const bool wanted = options.only.empty() || flaw == Flaw::Assumption || named(name) || named(name_of_check(flaw));
    const bool checked = wanted && (options.deadlock || flaw != Flaw::Deadlock);
    entries_.push_back({name, flaw, checked, checked});
  };
  for (const lts::Property& property : properties_) {
    if (property.has_verdict()) {
      add_check(property.name, property.flaw);
    } else {
      entries_.push_back({property.name, property.flaw, false, true});
    }
  }
  add_check(name_of_check(Flaw::Deadlock), Flaw::Deadlock);
  if (!has_deadlock_check_) entries_.back().listed = entries_.back().checked = false;
  for (std::size_t kind = 0; kind < lts::flaw_kinds; ++kind) {
    const auto flaw = static_cast<Flaw>(kind);
    const std::string name = name_of_check(flaw);
    const bool has_entry =
        std::ranges::count(entries_, flaw, &Entry::flaw) > 0 && (flaw == Flaw::Invariant || flaw > Flaw::Other);
    entries_.push_back({name, flaw, named(name) && !has_entry && flaw != Flaw::Assumption, true});
  }
}

std::size_t PropertyTable::entry_of(const lts::Fault& fault) const {
  return fault.property ? static_cast<std::size_t>(*fault.property)
                        : deadlock() + 1 + static_cast<std::size_t>(fault.flaw);
}

std::vector<bool> PropertyTable::checked() const {
  std::vector<bool> list(size());
  for (std::size_t i = 0; i < size(); ++i) list[i] = entries_[i].checked;
  return list;
}

std::vector<std::size_t> PropertyTable::on_graph() const {
  std::vector<std::size_t> list;
  for (std::size_t i = 0; i < properties_.size(); ++i) {
    if (entries_[i].checked && properties_[i].needs_graph()) list.push_back(i);
  }
  return list;
}

std::vector<std::string> PropertyTable::checkable_names() const {
  std::vector<std::string> names;
  const bool has_assumptions = std::ranges::count(properties_, Flaw::Assumption, &lts::Property::flaw) > 0;
  for (std::size_t i = 0; i < size(); ++i) {
    if (entries_[i].flaw == Flaw::Assumption && !has_assumptions) continue;
    if (i < deadlock() ? properties_[i].has_verdict() : i > deadlock() || has_deadlock_check_)
      names.push_back(entries_[i].name);
  }
  return names;
}

Violation PropertyTable::without_trace(const Candidate& candidate) const {
  Violation violation{.flaw = {entries_[candidate.entry].flaw}, .shortest = false};
  if (candidate.entry < properties_.size()) {
    violation.flaw.name = properties_[candidate.entry].name;
    violation.flaw.origin = properties_[candidate.entry].origin;
  }
  const bool has_length = candidate.kind != Candidate::Kind::FairCycle;
  if (candidate.kind != Candidate::Kind::Unreached && violation.flaw.kind != Flaw::Assumption)
    violation.missing = MissingTrace{.steps = has_length ? std::optional(candidate.steps()) : std::nullopt};
  return violation;
}

PropertyVerdict PropertyTable::failed(const Candidate& candidate, Violation violation) const {
  return {entries_[candidate.entry].name, entries_[candidate.entry].flaw, Outcome::Violated, std::move(violation)};
}

std::vector<PropertyVerdict> PropertyTable::verdicts(const std::map<std::size_t, PropertyVerdict>& decided) const {
  std::vector<PropertyVerdict> list;
  for (std::size_t i = 0; i < size(); ++i) {
    const Entry& each = entries_[i];
    PropertyVerdict verdict = decided.contains(i) ? decided.at(i) : PropertyVerdict{each.name, each.flaw};
    if (!each.listed && !verdict.violation) continue;
    // A property fails by an assertion that it runs into, and so does that assertion.
    for (const auto& [entry, other] : decided) {
      if (!verdict.violation && each.flaw == Flaw::Assertion && other.violation &&
          other.violation->flaw.kind == Flaw::Assertion && other.violation->flaw.name == each.name)
        verdict = {each.name, each.flaw, Outcome::Violated, other.violation};
    }
    const bool is_conjunct = i < properties_.size() && properties_[i].is_conjunct;
    const auto same = std::ranges::find_if(
        list, [&](const PropertyVerdict& v) { return v.name == each.name && (v.kind == each.flaw || is_conjunct); });
    if (same == list.end()) {
      list.push_back(verdict);
    } else if (is_worse(verdict, *same)) {
      *same = verdict;
    }
  }
  return list;
}

}  // namespace weft::properties
