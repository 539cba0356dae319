#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "hw/schedule/optimum/space.h"

namespace weft::hw::schedule {

/// A depth-first search of a Space that can pause, and give some of its branches away.
class DepthFirstSearch {
 public:
  enum class Status : std::uint8_t { Paused, Found, Exhausted };

  explicit DepthFirstSearch(std::unique_ptr<Space> space) : space_(std::move(space)) {}

  /// Visits at most `nodes` nodes. Only a Paused walk can go on.
  Status advance(std::size_t nodes);
  /// Returns the schedule, once the status is Found.
  Schedule schedule() const { return space_->schedule(); }

  bool can_split() const;
  /// Hands over half of the untried branches nearest the root. `space` must be at the root of the same tree.
  DepthFirstSearch split(std::unique_ptr<Space> space);

 private:
  /// An ancestor of the current node.
  struct Frame {
    std::vector<Move> untried;  ///< the next is last
    Move taken;
    bool whole = false;  ///< the node is Open, and nothing below it was given away
  };

  /// Moves to the next untried branch, or returns false if there is none.
  bool backtrack();

  std::unique_ptr<Space> space_;
  std::vector<Frame> frames_;  ///< the frames past depth_ are kept for their memory
  std::size_t depth_ = 0;
};

}  // namespace weft::hw::schedule
