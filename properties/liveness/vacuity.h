#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "explorer/system.h"

namespace weft::properties {

/// Returns why a property of the graph that no run refutes could not have failed, or else an empty string. If a goal is
/// called for and met in no state, that can only be because every run that waits for it was cut. `met` tells which
/// instances some stored state has, and `renamer` is null without symmetry.
std::string why_goal_is_untested(const lts::Property& property, std::size_t index, std::vector<bool> met,
                                 const explorer::Renamer* renamer);

}  // namespace weft::properties
