#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "properties/candidate.h"
#include "properties/liveness/explored_graph.h"

namespace weft::properties {

/// A fair run that refutes some instance of a liveness property, with as short a stem as there is.
/// The graph must not be reduced.
std::optional<Finding> find_starvation(const Explored& explored, std::size_t index, const explorer::Property& property);

}  // namespace weft::properties
