#pragma once

#include <string>

#include "properties/verdict.h"
#include "reports/terminal.h"

namespace weft::reports {

/// A row for each step: its number, who took it, what it is, and what it changed.
std::string trace_text(const properties::Trace& trace, std::optional<std::size_t> loop, const Terminal& terminal);

/// The last step of a trace on one line, as an entry of a menu.
std::string option_text(const std::string& key, const properties::Trace& trace, const Terminal& terminal);

}  // namespace weft::reports
