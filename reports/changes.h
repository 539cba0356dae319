#pragma once

#include <string>
#include <vector>

#include "explorer/description.h"

namespace weft::reports {

/// What a step did to the state: `cache[Node_1].access = Shared`, `net += {kind: Ack}`.
/// With no state before it, all that is defined; elements of an array that are alike stand together, as `seen[*]`.
std::vector<std::string> changes(const explorer::Datum* before, const explorer::Datum& after);

}  // namespace weft::reports
