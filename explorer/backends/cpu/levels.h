#pragma once

#include <cassert>
#include <cstddef>
#include <deque>
#include <span>
#include <vector>

#include "explorer/memory.h"
#include "explorer/vocabulary.h"

namespace weft::explorer {

/// The stored states of each breadth-first level. The level under way is open, and the earlier ones are closed.
class Levels {
 public:
  explicit Levels(Budget& budget) : segments_(Budgeted<Segment>(budget)), ends_(Budgeted<std::size_t>(budget)) {}

  /// Adds the segments to the open level. Throws std::bad_alloc.
  void add(std::span<const Segment> segments) {
    // It is allocated now, so that close() cannot fail: the other ranks could not learn of that in time.
    if (ends_.size() == ends_.capacity()) ends_.reserve((2 * ends_.size()) + 16);
    segments_.insert(segments_.end(), segments.begin(), segments.end());
  }
  void close() { ends_.push_back(segments_.size()); }

  /// Returns the number of levels that are closed.
  std::size_t size() const { return ends_.size(); }
  std::size_t open_segments() const { return segments_.size() - start(size()); }

  /// Returns the states of a level. The open one is at size().
  std::vector<Segment> at(std::size_t depth) const {
    assert(depth <= size());
    const auto position = [&](std::size_t index) { return segments_.begin() + static_cast<std::ptrdiff_t>(index); };
    return {position(start(depth)), depth < size() ? position(ends_[depth]) : segments_.end()};
  }

  std::vector<Segment> all() const {
    std::vector<Segment> joined;
    for (const Segment segment : segments_) {
      // A deep search has a segment for every few states, and this list is outside the budget.
      if (!joined.empty() && joined.back().end == segment.begin) {
        joined.back().end = segment.end;
      } else {
        joined.push_back(segment);
      }
    }
    return joined;
  }

 private:
  std::size_t start(std::size_t depth) const { return depth == 0 ? 0 : ends_[depth - 1]; }

  std::deque<Segment, Budgeted<Segment>> segments_;
  std::vector<std::size_t, Budgeted<std::size_t>> ends_;  ///< positions in segments_
};

}  // namespace weft::explorer
