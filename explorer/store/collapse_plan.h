#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "explorer/store/collapse.h"

namespace weft::explorer {

struct CollapsePlan {
  std::vector<Collapse::Part> parts;
  double bytes = 0;  ///< the bytes for each state: its code, and its share of the dictionaries
};

/// A Sample passes the same states to its argument whenever it is called, by any thread.
using Sample = std::function<void(const std::function<void(States)>&)>;

/// Returns the cheapest split into parts that a greedy search finds for the `count` states of the sample.
CollapsePlan plan_collapse(const Sample& sample, std::size_t count, std::size_t width);

}  // namespace weft::explorer
