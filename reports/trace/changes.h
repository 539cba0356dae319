#pragma once

#include <string>
#include <vector>

#include "properties/verdict.h"

namespace weft::reports {

/// Lists what a step did to the state: `cache[Node_1].access = Shared`, `net += {kind: Ack}`.
/// With no state before, it lists all that is defined. Elements of an array that are alike are one, as `seen[*]`.
std::vector<std::string> changes(const lts::Datum* before, const lts::Datum& after);

/// Lists the changes of one step of a trace. An actor's own variables do not repeat its name.
std::vector<std::string> changes(const properties::Trace& trace, std::size_t index);

/// Lists every value, also those that a trace leaves out, but for the channels that are empty.
std::vector<std::string> values(const lts::Datum& state);

}  // namespace weft::reports
