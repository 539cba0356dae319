#pragma once

#include <cstddef>
#include <vector>

#include "hw/schedule/task_graph.h"

namespace weft::hw::schedule {

/// A stretch of the parallelism profile, which shows how many tasks run if each starts as soon as its predecessors end.
struct Phase {
  Time start = 0;
  Time finish = 0;
  std::size_t tasks = 0;

  bool operator==(const Phase&) const = default;
};

std::vector<Phase> parallelism_profile(const TaskGraph& graph);

/// Returns the share of the work that is done while nothing else can be.
double serial_fraction(const std::vector<Phase>& profile);

/// Sun and Ni's speedup, if the parallel work grows as the number of processors to the power of `growth`.
/// For 0 that is Amdahl's law, and for 1 Gustafson's.
double scaled_speedup(double serial_fraction, std::size_t processors, double growth);

}  // namespace weft::hw::schedule
