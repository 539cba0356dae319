#pragma once

#include <cstddef>
#include <cstdint>

#include "properties/context.h"

namespace weft::properties {

struct SimulationOptions {
  std::uint64_t seed = 0;
  std::uint64_t runs = 0;
  std::size_t depth = 0;  ///< the most steps of a run
  bool sample = false;    ///< if no run fails, the first is wanted as a trace
};

struct Simulation {
  Verdict verdict;                 ///< never Verified. Its states are counted each time that they are visited
  std::uint64_t runs = 0;          ///< the number of runs that were begun
  std::size_t steps_at_first = 0;  ///< the length of the run that failed, before it was shortened
  Trace sample;
};

/// Takes random runs through a System that has no reductions. Unless a limit stops it, the result depends on the seed
/// but not on the number of threads.
Simulation simulate(const CheckContext& context, const SimulationOptions& options);

}  // namespace weft::properties
