#pragma once

// Modulo scheduling: a round of a loop starts every so many cycles, while earlier ones are still under way.

#include <cstdint>
#include <string>
#include <vector>

#include "hw/pipeline/scheduler/problem.h"

namespace weft::hw::pipeline {

/// With renaming, each round has registers of its own, so only true dependences remain between registers.
enum class Renaming : std::uint8_t { None, Free };

struct ModuloSchedule {
  static constexpr std::size_t max_loop = 200;

  struct ResourceBound {
    int interval = 0;
    std::string unit;
    int cycles = 0;  ///< the cycles that a round takes of the unit
    int count = 0;
  };
  struct RecurrenceBound {
    int interval = 0;
    std::vector<const Instruction*> cycle;  ///< each depends on the one before, and the first on the last
    int latency = 0;
    int rounds = 0;
  };
  struct Issue {
    const Instruction* instruction = nullptr;
    int time = 0;  ///< the issue time; divided by the interval, its stage, and its cycle in the kernel
  };

  ResourceBound resource;
  RecurrenceBound recurrence;
  int interval = 0;           ///< the least that was found; 0 if the time was up before any was
  int lower_bound = 0;        ///< the proven bound on the interval
  std::vector<Issue> issues;  ///< the instructions, in the order of the kernel
};

/// Throws InputError.
ModuloSchedule modulo_schedule(const Program& program, const Block& loop, const Machine& machine, Renaming renaming,
                               const Stopped& stopped);

}  // namespace weft::hw::pipeline
