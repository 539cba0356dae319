#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "properties/candidate.h"
#include "properties/liveness/acceptance.h"
#include "properties/liveness/components.h"
#include "properties/liveness/explored_graph.h"

namespace weft::properties {

/// Returns the initial states, ordered by their words.
std::vector<Vertex> initial_states(const ExploredGraph& explored);

/// Returns the shortest way into one of the fair `sets` while waiting for the goal, then a short fair loop within it.
Lasso shortest_lasso(const ExploredGraph& explored, explorer::Stepper& stepper, Acceptance acceptance,
                     std::span<const std::uint32_t> sets);

}  // namespace weft::properties
