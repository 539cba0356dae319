#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

#include "properties/verdict.h"
#include "reports/format/terminal.h"

namespace weft::reports {

/// Returns lines on what is growing, then tables of the variables, the rules and the levels.
std::string statistics_text(const properties::Verdict& verdict, const Terminal& terminal);

nlohmann::ordered_json statistics_json(const properties::Verdict& verdict);

}  // namespace weft::reports
