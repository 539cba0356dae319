#pragma once

#include <cstdint>
#include <string>

#include "properties/verdict.h"
#include "reports/format/terminal.h"

namespace weft::reports {

/// The view says what follows each step: what it changed, or the whole state. With Off, no trace is shown.
enum class TraceView : std::uint8_t { Diff, Full, Off };

/// Returns a row for each step: its number, who took it, what it is, and what it changed.
std::string trace_text(const properties::Trace& trace, std::optional<std::size_t> loop, const Terminal& terminal,
                       TraceView view = TraceView::Diff);

/// Returns the last step of a trace on one line, as an entry of a menu.
std::string option_text(const std::string& key, const properties::Trace& trace, const Terminal& terminal);

}  // namespace weft::reports
