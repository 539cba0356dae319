#pragma once

// The Informal Trace Format of Apalache and Quint, with what weft needs to run a trace again in its "#meta".

#include <nlohmann/json_fwd.hpp>

#include <string>

#include "reports/results.h"

namespace weft::reports {

/// The version of what weft puts in "#meta". Every release reads all earlier versions.
constexpr int trace_version = 1;

std::string to_itf(const CheckReport& report);

/// Returns the state as an ITF record of its variables.
nlohmann::ordered_json state_in_itf(const lts::Datum& state);

/// ITF writes a model value of TLA+ as a string. This returns a letter for each string value of the state, in the order
/// written: `m` if it is a model value, and else `s`. It is empty if there are no model values.
std::string kinds_of_strings(const lts::Datum& state);

}  // namespace weft::reports
