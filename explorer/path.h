#pragma once

#include <cstddef>
#include <vector>

#include "explorer/search.h"

namespace weft::explorer {

/// The stored states of a shortest path to `target`, which lies at `depth`, from an initial one.
///
/// The store keeps no parents. Each earlier level is expanded again and the least predecessor taken, so the path
/// does not depend on which thread found what.
std::vector<State> path_to(const Search& search, StateView target, std::size_t depth);

}  // namespace weft::explorer
