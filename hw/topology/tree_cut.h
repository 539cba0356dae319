#pragma once

#include <optional>

#include "hw/topology/bisection.h"

namespace weft::hw::topology {

/// The narrowest cut, by dynamic programming, if the network is a tree but for parallel links.
std::optional<Cut> tree_cut(const Network& network);

}  // namespace weft::hw::topology
