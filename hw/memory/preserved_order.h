#pragma once

#include <vector>

#include "hw/memory/model.h"
#include "hw/memory/unfolding.h"

namespace weft::hw::memory {

/// The part of program order that the model preserves: for each node, the events on its path that must be done before
/// it. Only under RC11 is a fence a step; elsewhere it just orders the accesses around it.
std::vector<Events> preserved_order(const Unfolding& thread, Model model, Architecture architecture);

}  // namespace weft::hw::memory
