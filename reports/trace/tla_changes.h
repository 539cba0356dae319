#pragma once

#include <string>
#include <vector>

#include "lts/description.h"

namespace weft::reports {

/// Lists what a step did to a state of TLA+, in which any value may take another shape: `pc[1] = "b"`, `sent += 3`,
/// `DOMAIN bag -= m`. With no state before, it lists each variable whole.
std::vector<std::string> tla_changes(const lts::Datum* before, const lts::Datum& after);

}  // namespace weft::reports
