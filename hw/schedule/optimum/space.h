#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "hw/schedule/optimum/problem.h"

namespace weft::hw::schedule {

/// A decision about a task. What the second number means is up to the Space.
struct Move {
  Task task = 0;
  std::uint32_t other = 0;
};

/// A tree of partial schedules that must end by a target, and a position in it. If some schedule completes a node,
/// then one completes a child of it.
class Space {
 public:
  enum class Node : std::uint8_t { Dead, Open, Complete };

  virtual ~Space() = default;

  /// For an Open node, adds the moves to its children, the most promising first.
  virtual Node branch(std::vector<Move>& moves) = 0;
  virtual void apply(Move move) = 0;
  virtual void undo() = 0;
  /// Records that no child of this node can be completed.
  virtual void exhausted() {}
  /// Returns the schedule of a Complete node.
  virtual Schedule schedule() const = 0;
};

/// Makes a Space for a target, on any thread. A seed other than 0 shuffles the order of children somewhat.
/// The spaces of one factory share what they learn. The Problem must outlive them, and be small.
using SpaceFactory = std::function<std::unique_ptr<Space>(Time target, unsigned seed)>;

/// Starts tasks in the order of time. It needs a graph without delays, where processors are interchangeable.
SpaceFactory timeline_spaces(const Problem& problem);

/// Gives each task a processor, then orders each processor's tasks. It does not allow duplication.
SpaceFactory allocation_spaces(const Problem& problem, const Problem& mirror);

/// Starts copies of tasks on processors in the order of time. It suits any problem, but prunes the least.
SpaceFactory placement_spaces(const Problem& problem);

}  // namespace weft::hw::schedule
