#pragma once

#include <string>

#include "explorer/system.h"

namespace weft::specs {

/// Says that no step of a spec leads from `before` to `after`, which came nearest, and what stood in its way. `rules`
/// has the spec's rules without their guards; or, if `before` is empty, its initial steps.
std::string nearest_step(explorer::Replayer& rules, const std::string& spec, lts::StateView before,
                         lts::StateView after);

}  // namespace weft::specs
