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

}  // namespace weft::reports
