#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "explorer/store/collapse.h"

namespace weft::explorer {

struct CollapsePlan {
  std::vector<Collapse::Part> parts;
  double bytes = 0;  ///< for each state: its code, and its share of the dictionaries
};

/// Passes the same states to its argument whenever it is called.
using Sample = std::function<void(const std::function<void(States)>&)>;

/// The cheapest cut that a greedy search finds for the `count` states of the sample.
CollapsePlan plan_collapse(const Sample& sample, std::size_t count, std::size_t width);

}  // namespace weft::explorer
