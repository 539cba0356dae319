#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "hw/schedule/schedule.h"

namespace weft::hw::schedule {

/// The extremes over every way to schedule greedily: any ready task, on any idle processor that has its inputs.
/// Without delays, those are the schedules of all lists.
struct GreedyRange {
  enum class Outcome : std::uint8_t { Explored, TooLarge, Stopped };

  Outcome outcome = Outcome::TooLarge;
  std::uint64_t states = 0;
  Schedule best;  ///< both only if Explored
  Schedule worst;
};

GreedyRange explore_greedy_choices(const TaskGraph& graph, std::size_t processors, std::size_t threads,
                                   const std::function<bool()>& stopped);

}  // namespace weft::hw::schedule
