#pragma once

#include <string>

#include "properties/verdict.h"
#include "reports/terminal.h"

namespace weft::reports {

/// A row for each step: its number, who took it, what it is, and what it changed.
std::string trace_text(const properties::Violation& violation, const Terminal& terminal);

}  // namespace weft::reports
