#pragma once

// What follows from the conditions of Temporal properties alone.

#include <cstddef>
#include <span>
#include <vector>

#include "lts/property.h"

namespace weft::properties {

bool is_fairness(lts::ActionCondition condition);

/// Is a run that refutes a formula whatever follows shown without the rest? Not if the rest is a part of the flaw.
bool is_refuted_by_prefixes(const lts::Property& property);

/// Returns the fairness that all Temporal properties at the `positions` have among their conditions.
std::vector<lts::ActionCondition> shared_fairness(std::span<const lts::Property> properties,
                                                  std::span<const std::size_t> positions);

}  // namespace weft::properties
