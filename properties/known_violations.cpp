#include "properties/known_violations.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace weft::properties {
namespace {

bool has_trace(const PropertyVerdict& failed) { return failed.violation && !failed.violation->missing; }

}  // namespace

bool KnownViolations::Entry::precedes(const Entry& other) const {
  return has_trace(failed) == has_trace(other.failed) ? candidate.precedes(other.candidate) : has_trace(failed);
}

void KnownViolations::add(const Candidate& candidate, PropertyVerdict failed) {
  Entry entry{candidate, std::move(failed)};
  const std::scoped_lock lock(mutex_);
  const auto known = by_entry_.find(candidate.entry);
  if (known == by_entry_.end() || !known->second.precedes(entry))
    by_entry_.insert_or_assign(candidate.entry, std::move(entry));
}

void KnownViolations::drop_traces() {
  const std::scoped_lock lock(mutex_);
  for (auto& [position, entry] : by_entry_) {
    if (std::optional<Violation>& violation = entry.failed.violation) violation->drop_trace({});
  }
}

void KnownViolations::clear() {
  const std::scoped_lock lock(mutex_);
  by_entry_.clear();
}

Candidates KnownViolations::candidates() const {
  const std::scoped_lock lock(mutex_);
  Candidates list;
  for (const auto& [position, entry] : by_entry_) list.emplace(position, entry.candidate);
  return list;
}

void KnownViolations::add_to(Verdict& verdict, bool all) const {
  const std::scoped_lock lock(mutex_);
  std::vector<const Entry*> entries;
  entries.reserve(by_entry_.size());
  for (const auto& [position, entry] : by_entry_) entries.push_back(&entry);
  std::ranges::sort(entries, [](const Entry* a, const Entry* b) { return a->precedes(*b); });
  for (const Entry* entry : entries) {
    PropertyVerdict failed = entry->failed;
    const auto tells_of_it = [&](const PropertyVerdict& each) {
      return each.violation && each.name == failed.name && each.kind == failed.kind;
    };
    if (verdict.violation && (!all || std::ranges::any_of(verdict.properties, tells_of_it))) continue;
    if (failed.violation && failed.violation->missing) failed.violation->missing->limit = verdict.limit;
    const std::optional<Violation> first = verdict.violation;
    record(verdict, failed);
    if (first) verdict.violation = first;
  }
}

}  // namespace weft::properties
