#pragma once

#include "hw/topology/deadlock.h"

namespace weft::hw::topology {

/// A jam of packets that each lie in the channel that they were injected into, and none of which it can do without.
/// Empty if there is none, or if stopped. It needs no search, and it is a jam under any switching.
Jam find_simple_jam(Routing& routing, const explorer::Control& control);

}  // namespace weft::hw::topology
