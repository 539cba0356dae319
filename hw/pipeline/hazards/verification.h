#pragma once

// Whether a schedule is right on a machine that never stalls, whichever way its branches go.

#include <cstddef>
#include <vector>

#include "hw/pipeline/hazards/timetable.h"
#include "hw/pipeline/scheduler/problem.h"

namespace weft::hw::pipeline {

struct Violation {
  struct Outcome {
    const Instruction* branch = nullptr;
    bool taken = false;
  };

  Hazard hazard;
  int distance = 0;  ///< cycles from the issue of the first instruction to that of the second
  int cycle = 0;     ///< the cycle in which the second issues, counted from 1 along the path
  const Block* start = nullptr;
  std::vector<Outcome> path;

  std::size_t block = 0;  ///< the block of the second instruction
  bool jumped_to = false;
};

struct Verification {
  std::vector<Violation> violations;  ///< a pair of instructions at its worst, for each way into its block
  bool complete = true;
};

/// Explores every state of the pipeline at the start of a block.
Verification verify(const Program& program, const Machine& machine, const Schedule& schedule, const Stopped& stopped);

/// Adds empty cycles ahead of blocks until there is no hazard between them. Within a block there must be none.
void pad(const Program& program, const Machine& machine, Schedule& schedule);

}  // namespace weft::hw::pipeline
