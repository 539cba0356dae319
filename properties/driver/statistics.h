#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "explorer/backends/cpu/search.h"
#include "properties/statistics.h"

namespace weft::properties {

/// Zero if it does not describe its rules.
std::size_t steps_of(explorer::System& system);

std::vector<RuleCount> count_rules(explorer::System& system, std::span<const std::uint64_t> taken);

/// After a search, complete or not. The work is bounded, whatever the number of states.
Statistics statistics_of(explorer::System& system, const explorer::Search& search, std::span<const std::uint64_t> taken,
                         Detail detail, explorer::Control& control);

}  // namespace weft::properties
