#pragma once

#include <optional>
#include <span>
#include <string>

#include "properties/candidate.h"

namespace weft::properties {

/// Returns lines that say how the endless run of a lasso meets the conditions, or nothing if it does not. This goes by
/// their definition, and owes nothing to the search that has found the run.
std::optional<std::string> how_conditions_are_met(explorer::ActionJudge& judge, std::span<const lts::Action> actions,
                                                  std::span<const lts::ActionCondition> conditions, const Lasso& lasso);

}  // namespace weft::properties
