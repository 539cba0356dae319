#pragma once

#include <string>

#include "reports/format/terminal.h"
#include "reports/results.h"
#include "reports/trace/trace_text.h"

namespace weft::reports {

/// Returns the report for a terminal: the verdict first, then the trace.
std::string to_text(const CheckReport& report, const Terminal& terminal, TraceView view = TraceView::Diff);

/// Returns text such as `412 states, 1,093 transitions`.
std::string to_text(const explorer::Counts& counts);

/// Returns the counts that mean something for a search, a simulation or a replay, whichever it was.
std::string effort_of(const CheckReport& report);

/// Returns all that the model printed along the trace.
std::string model_output(const properties::Trace& trace);

}  // namespace weft::reports
