#pragma once

#include "hw/topology/deadlock.h"

namespace weft::hw::topology {

/// Settles a routing whose dependencies have a cycle, considering every place that a packet can get to and, in a
/// wormhole network, every length. Sets `jam` if it finds one.
Deadlock::Finding find_any_jam(Routing& routing, Switching switching, const explorer::Control& control, Jam& jam);

}  // namespace weft::hw::topology
