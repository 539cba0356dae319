#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "hw/pipeline/optimize/block_problem.h"

namespace weft::hw::pipeline {

/// Blocks that fall through to each other, as one problem. Each starts once the one before has issued, and waits for
/// its results. Dependences that skip a block are left out, so its least length is a lower bound.
class JointProblem {
 public:
  /// None of the blocks may be empty.
  JointProblem(std::span<const BlockProblem* const> blocks, const Machine& machine, Aliasing& aliasing);

  const Problem& problem() const { return problem_; }
  /// The times of the n-th block, from its own first issue.
  Times part(const Times& times, std::size_t n) const;

 private:
  Problem problem_;
  std::vector<std::size_t> starts_;  ///< of each block's operations, and of the end
};

}  // namespace weft::hw::pipeline
