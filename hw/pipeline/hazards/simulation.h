#pragma once

// How a machine with interlocks runs a path through a program.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "hw/pipeline/hazards/hazard.h"

namespace weft::hw::pipeline {

/// One block on a path.
struct PathStep {
  const Block* block = nullptr;
  std::vector<const Instruction*> order;
  bool taken = false;  ///< it is left for its target, and not for the block that is written next

  static PathStep as_written(const Block& block, bool taken = false);
};

/// One instruction's way through the stages. Cycles count from 1.
struct Row {
  const Instruction* instruction = nullptr;
  std::size_t step = 0;
  int due = 0;              ///< when it would be fetched, but for a branch or a busy memory
  std::vector<int> enters;  ///< each stage, and then the cycle after the last
};

/// A hazard on a path, and how the machine gets past it.
struct ResolvedHazard {
  enum class Resolution : std::uint8_t {
    Stall,
    Forwarding,
    SplitRegisterFile,
    DelaySlot,
    Prediction,
    OtherStall,  ///< it is gone by the time that another is
  };
  /// The value leaves a stage at the end of `cycle - 1` and is used in another in `cycle`.
  struct Bypass {
    int from = 0;
    int to = 0;
    int cycle = 0;
  };

  Hazard hazard;
  std::size_t first_row = 0;
  std::size_t second_row = 0;
  Resolution resolution = Resolution::Stall;
  std::optional<Bypass> bypass;
  int saved_by_forwarding = 0;  ///< the cycles saved if the machine had it
};

struct Run {
  std::vector<Row> rows;
  std::vector<ResolvedHazard> hazards;
  int cycles = 0;
  int stalls = 0;  ///< cycles between the first issue and the last in which nothing issues
};

Run simulate(const Program& program, const Machine& machine, std::span<const PathStep> path);

}  // namespace weft::hw::pipeline
