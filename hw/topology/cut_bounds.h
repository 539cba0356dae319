#pragma once

// Lower bounds on the bisection width.
//
// Those by flow are Leighton's: send a unit from each terminal to each other one. A bisection into a and b terminals
// carries 2ab units, so it has at least 2ab/c links if none carries more than c. Any routes will do, and the more
// evenly they load the links, the better the bound.

#include <cstdint>

#include "explorer/control.h"
#include "hw/topology/network.h"

namespace weft::hw::topology {

/// By shortest paths. It meets the width of meshes, tori, hypercubes and complete graphs.
std::uint32_t shortest_flow_bound(const Network& network, const explorer::Control& control);

/// By paths that avoid the links loaded so far, for a fixed amount of work or until it reaches `goal`.
std::uint32_t balanced_flow_bound(const Network& network, std::uint32_t goal, const explorer::Control& control);

/// `bound`, or one more if the degrees allow no cut of its parity.
std::uint32_t with_parity(const Network& network, std::uint32_t bound);

}  // namespace weft::hw::topology
