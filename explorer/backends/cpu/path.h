#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "explorer/backends/cpu/search.h"

namespace weft::explorer {

/// The stored states of a shortest path to `target`, which lies at `depth`, from an initial one.
///
/// The store keeps no parents. Each earlier level is expanded again and the least predecessor taken, so the path
/// does not depend on which thread found what. `poll` is called before each batch, on any thread; if it throws
/// LimitReached, all ranks do.
std::vector<State> path_to(
    const Search& search, StateView target, std::size_t depth, const std::function<void()>& poll = [] {});

}  // namespace weft::explorer
