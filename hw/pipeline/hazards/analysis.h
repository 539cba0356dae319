#pragma once

#include <optional>
#include <vector>

#include "hw/pipeline/hazards/simulation.h"

namespace weft::hw::pipeline {

/// A loop of one block, once it is under way.
struct LoopTime {
  const Block* block = nullptr;
  int cycles = 0;  ///< the cycles of a round
};

/// The same instructions on three designs, in nanoseconds.
struct Designs {
  double single_cycle = 0;
  double multi_cycle = 0;
  double multi_cycle_cpi = 0;
  double pipelined = 0;
};

struct Analysis {
  Run pass;                           ///< through the code as it is listed: each instruction once, no branch taken
  std::vector<ResolvedHazard> taken;  ///< the hazards that reach across a taken branch; their rows mean nothing
  std::vector<LoopTime> loops;
  std::optional<Designs> designs;  ///< the comparison, if the machine gives its clocks
};

Analysis analyse(const Program& program, Blocks blocks, const Machine& machine);

}  // namespace weft::hw::pipeline
