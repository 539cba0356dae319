#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "hw/pipeline/hazards/hazard.h"
#include "hw/pipeline/hazards/timetable.h"
#include "hw/pipeline/scheduler/problem.h"

namespace weft::hw::pipeline {

constexpr std::size_t max_block = 1000;

/// Throws InputError unless the blocks of the program can be scheduled for the machine.
void require_movable(const Program& program, const Machine& machine);

/// A block as a scheduling problem. Nops are dropped. A branch or a barrier is the last operation, and issues in the
/// last cycle, or in the last but one if there is a delay slot: whatever issues after it is then in that slot.
class BlockProblem {
 public:
  /// With `to_completion`, the length runs until the last result is there, and not to the last issue.
  /// Throws InputError.
  BlockProblem(const Block& block, const Machine& machine, std::vector<Arc> arcs, bool to_completion);

  const Block& block() const { return *block_; }
  const Problem& problem() const { return problem_; }

  /// Where an instruction of the block is, by its place: in an operation, or a cycle after it.
  struct OperationRef {
    std::size_t operation = 0;
    int offset = 0;
  };
  OperationRef operation_of(std::size_t place) const { return operation_refs_[place]; }
  /// Returns the edge that stands for an arc between instructions of this block.
  Edge edge(const Arc& arc) const;

  /// Returns a list schedule, whose delay slot takes the last instruction that nothing waits for, if that helps.
  Times list_schedule() const;
  /// Returns the schedule in the order of the source.
  Times as_written() const;
  Timetable timetable(const Times& times) const;

 private:
  /// Builds the problem with the instruction at `slot`, if any, tied to the branch.
  void build(std::optional<std::size_t> slot);
  void add_operation(std::size_t place, int offset);
  bool fits_slot(std::size_t place) const;
  bool has_successor(std::size_t place) const;
  Times with_slot(std::size_t place, Times (*schedule)(const Problem&)) const;

  const Block* block_;
  const Machine* machine_;
  std::vector<Arc> arcs_;
  bool to_completion_;
  std::optional<std::size_t> ending_;  ///< the place of the branch or the barrier
  std::optional<std::size_t> slot_;
  Problem problem_;
  std::vector<OperationRef> operation_refs_;
};

}  // namespace weft::hw::pipeline
