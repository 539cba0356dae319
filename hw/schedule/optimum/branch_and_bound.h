#pragma once

#include <cstdint>
#include <memory>

#include "hw/schedule/optimum/space.h"
#include "hw/schedule/optimum/strategy.h"

namespace weft::hw::schedule {

enum class Aim : std::uint8_t {
  BelowBest,  ///< failure proves the best schedule optimal
  NearBound,  ///< tight deadlines prune more and guide better
};

/// Searches one tree to its end, on as many threads as come, and then takes up the next target.
std::unique_ptr<Strategy> exhaustive_search(Board& board, const Problem& problem, SpaceFactory spaces, Aim aim,
                                            std::size_t threads);

/// Short searches in random orders, which are not held up by one early mistake.
std::unique_ptr<Strategy> restarting_search(Board& board, const Problem& problem, SpaceFactory spaces);

}  // namespace weft::hw::schedule
