#pragma once

#include <cstddef>
#include <vector>

#include "hw/pipeline/hazards/hazard.h"

namespace weft::hw::pipeline {

/// A dependence between instructions, each given by its place in its block.
struct Arc {
  std::size_t from = 0;
  std::size_t to = 0;
  Dependence dependence;
  int distance = 0;  ///< in rounds of a loop
};

/// Enough to imply all others. Each goes forward.
std::vector<Arc> dependences_within(const Block& block, const Machine& machine, Aliasing& aliasing);

/// From one block to another that runs right after it.
std::vector<Arc> dependences_across(const Block& first, const Block& second, const Machine& machine,
                                    Aliasing& aliasing);

/// From one round of a loop to any later one.
std::vector<Arc> dependences_carried(const Block& loop, const Machine& machine, Aliasing& aliasing);

}  // namespace weft::hw::pipeline
