#pragma once

#include <cstdint>
#include <vector>

#include "explorer/control.h"
#include "hw/topology/bisection.h"

namespace weft::hw::topology {

/// Throws std::logic_error if the sides are not halves.
Cut cut_of(const Network& network, std::vector<bool> side);

/// A narrow cut, by Fiduccia and Mattheyses' moves from many starts. It ends early at one of width `goal`.
Cut search_cut(const Network& network, std::uint32_t goal, const explorer::Control& control);

}  // namespace weft::hw::topology
