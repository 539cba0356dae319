#pragma once

#include <string>
#include <vector>

#include "properties/verdict.h"

namespace weft::reports {

/// What a step did to the state: `cache[Node_1].access = Shared`, `net += {kind: Ack}`.
/// With no state before it, all that is defined; elements of an array that are alike stand together, as `seen[*]`.
std::vector<std::string> changes(const lts::Datum* before, const lts::Datum& after);

/// Those of one step of a trace. An actor's own variables do not repeat its name.
std::vector<std::string> changes(const properties::Trace& trace, std::size_t index);

/// Every value, also those that a trace leaves out, but for the channels that are empty.
std::vector<std::string> values(const lts::Datum& state);

}  // namespace weft::reports
