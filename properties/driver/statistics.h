#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "explorer/state_space.h"
#include "properties/context.h"

namespace weft::properties {

/// Returns the number of step ids, or zero if the System does not describe its rules.
std::size_t steps_of(explorer::System& system);

std::vector<RuleCount> count_rules(explorer::System& system, std::span<const std::uint64_t> taken);

/// Returns the statistics that the options ask for, after a search that may be incomplete. The work is bounded.
Statistics statistics_of(const CheckContext& context, const explorer::StateSpace& search,
                         std::span<const std::uint64_t> taken);

}  // namespace weft::properties
