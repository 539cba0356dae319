#include "properties/known_violations.h"

#include <algorithm>
#include <utility>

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
  const auto known = by_subject_.find(candidate.subject);
  if (known == by_subject_.end() || !known->second.precedes(entry))
    by_subject_.insert_or_assign(candidate.subject, std::move(entry));
}

std::vector<Candidate> KnownViolations::candidates() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Candidate> list;
  list.reserve(by_subject_.size());
  for (const auto& [subject, entry] : by_subject_) list.push_back(entry.candidate);
  return list;
}

void KnownViolations::add_to(Verdict& verdict, bool all) const {
  const std::scoped_lock lock(mutex_);
  std::vector<const Entry*> entries;
  entries.reserve(by_subject_.size());
  for (const auto& [subject, entry] : by_subject_) entries.push_back(&entry);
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
