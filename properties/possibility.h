#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "properties/explored.h"
#include "properties/finding.h"

namespace weft::properties {

/// The nearest state from which some instance of a Possible property can no longer be met.
std::optional<Finding> find_trap(const Explored& explored, std::size_t property, std::uint32_t instances);

}  // namespace weft::properties
