#pragma once

#include <vector>

#include "hw/pipeline/hazards/timetable.h"
#include "hw/pipeline/scheduler/problem.h"

namespace weft::hw::pipeline {

/// The lengths of one block by itself, with all that it reads ready.
struct BlockLengths {
  int as_written = 0;
  int greedy = 0;
  int best = 0;
  int lower_bound = 0;  ///< the proven bound on the length
};

struct Optimized {
  Schedule schedule;                  ///< free of hazards on every path
  std::vector<BlockLengths> lengths;  ///< each block's lengths
  bool complete = true;               ///< each block has its proven least length

  // For one pass through the blocks asked for, counted as an analysis does.
  int greedy_cycles = 0;
  int cycles = 0;
  int lower_bound = 0;

  /// Returns the cycles from one round of a loop to the next.
  int round(const Block& loop, const Machine& machine) const {
    return schedule[loop.index].padding + schedule[loop.index].length() + machine.bubbles(loop, true);
  }
};

/// Reorders the instructions within each block of the program; none leaves its block. Throws InputError.
Optimized optimize(const Program& program, Blocks measured, const Machine& machine, const Stopped& stopped);

}  // namespace weft::hw::pipeline
