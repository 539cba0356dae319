#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "properties/candidate.h"
#include "properties/liveness/explored_graph.h"

namespace weft::properties {

/// Returns a fair run that refutes some instance of a liveness property, if any does, with as short a stem as there is.
/// The graph must not be reduced.
std::optional<Candidate> find_fair_cycle(const ExploredGraph& explored, std::size_t index,
                                         const lts::Property& property);

}  // namespace weft::properties
