#pragma once

#include <cstdint>
#include <optional>

#include "explorer/graph.h"
#include "explorer/search.h"
#include "properties/finding.h"
#include "properties/monitor.h"

namespace weft::properties {

/// The nearest state from which some instance of a Possible property can no longer be met. The search must be
/// complete, the graph indexed and the goals sorted. Gives up, with no finding, when the Control stops.
std::optional<Finding> find_trap(const explorer::Search& search, const explorer::Graph& graph, const Goals& goals,
                                 std::uint32_t property, std::uint32_t instances, const explorer::Control& control);

}  // namespace weft::properties
