#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "properties/candidate.h"
#include "properties/liveness/explored_graph.h"

namespace weft::properties {

/// Returns the nearest state, if any, from which some instance of a Possible property can no longer be met.
std::optional<Candidate> find_trap(const ExploredGraph& explored, std::size_t property, std::uint32_t instances);

/// Returns an instance that no run from this state meets, by a search of its own. It returns none if a failure or a
/// bound truncates a run, since that run might have met it.
std::optional<std::uint32_t> out_of_reach(explorer::System& system, std::size_t property, const lts::State& from,
                                          std::size_t max_memory, explorer::Control& control);

}  // namespace weft::properties
