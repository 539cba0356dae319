#pragma once

#include <memory>

#include "hw/schedule/optimum/strategy.h"

namespace weft::hw::schedule {

/// Simulated annealing on the order of tasks and their processors. It finds schedules and proves nothing.
std::unique_ptr<Strategy> annealing(Board& board, const Problem& problem);

/// Schedules the graph backward and forward in turn, each time in the order that the last pass ended its tasks.
std::unique_ptr<Strategy> justification(Board& board);

}  // namespace weft::hw::schedule
