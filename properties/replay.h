#pragma once

#include <optional>
#include <span>

#include "explorer/system.h"
#include "properties/finding.h"
#include "properties/verdict.h"

namespace weft::properties {

/// Runs the model from a real initial state through states equivalent to `path`, the stored states that lead to the
/// finding. That proves the finding, and undoes the renaming by symmetry. Nothing if it cannot be done.
std::optional<Violation> replay(explorer::System& system, std::span<const explorer::State> path,
                                const Finding& finding);

}  // namespace weft::properties
