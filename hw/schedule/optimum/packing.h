#pragma once

#include <cstdint>
#include <vector>

#include "hw/schedule/optimum/windows.h"

namespace weft::hw::schedule {

/// Tells whether the processors can hold all the work, given the time that each must waste.
class Packing {
 public:
  explicit Packing(const TaskGraph& graph) : graph_(graph) {}

  bool fits(const Windows& windows);

 private:
  struct Item {
    Time deadline;
    Time duration;
    bool assigned;
  };

  /// The most work that the processor can take, or less than 0 if it cannot take even its own.
  Time capacity(const Windows& windows, Processor column, Side side);
  Time largest_sum(Time limit);
  /// The least total time before the processors' first tasks, or after their last, which are all different tasks.
  Time idle_at_edge(const Windows& windows, Side side);

  const TaskGraph& graph_;
  std::vector<Item> items_;
  std::vector<std::uint64_t> sums_;  ///< a bit for each
  std::vector<Time> costs_;
};

}  // namespace weft::hw::schedule
