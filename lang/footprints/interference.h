#pragma once

#include <optional>
#include <vector>

#include "explorer/interference.h"
#include "lang/analysis/symmetry.h"
#include "lang/ir/model.h"

namespace weft::footprints {

/// Derives the dependencies from the footprints of the rules, and of the properties that are `open`. Returns nothing
/// if the model is too large or too intricate to follow in `effort` steps.
std::optional<explorer::Interference> interference_of(const ir::Model& model,
                                                      const analysis::LoopOrderChecks& order_checks,
                                                      const std::vector<bool>& open, std::size_t effort);

}  // namespace weft::footprints
