#pragma once

#include <cstddef>
#include <map>
#include <mutex>

#include "properties/candidate.h"
#include "properties/verdict.h"

namespace weft::properties {

/// The violations that are certain, from the moment that they are. They outlast the search that found them, so that no
/// limit can take one from the verdict. Any thread may use it at any time.
class KnownViolations {
 public:
  /// Adds a violation. For each entry it keeps the first in order of precedence, but prefers one with a trace.
  void add(const Candidate& candidate, PropertyVerdict failed);

  Candidates candidates() const;
  /// Keeps the violations, but not their traces, whose states the System can no longer read.
  void drop_traces();
  void clear();

  /// Adds to a verdict that `verdict.limit` has ended the violations that it lacks or, unless `all` are wanted, one if
  /// it has none.
  void add_to(Verdict& verdict, bool all) const;

 private:
  struct Entry {
    Candidate candidate;
    PropertyVerdict failed;

    bool precedes(const Entry& other) const;
  };

  mutable std::mutex mutex_;
  std::map<std::size_t, Entry> by_entry_;
};

}  // namespace weft::properties
