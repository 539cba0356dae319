#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "hw/schedule/incumbent.h"

namespace weft::hw::schedule {

enum class Solvers : std::uint8_t { All, Z3, BranchAndBound, None };

/// Narrows the bounds until they meet, or `stopped`, which any thread may ask, says so. The incumbent must hold a
/// schedule. Even a search that is stopped from the start adds the bounds that take no search.
void search_optimum(Incumbent& incumbent, Solvers solvers, std::size_t threads, const std::function<bool()>& stopped);

}  // namespace weft::hw::schedule
