#pragma once

#include <string>

#include "reports/format/terminal.h"
#include "reports/results.h"
#include "reports/trace/trace_text.h"

namespace weft::reports {

/// The answer first, then only what each step changed.
std::string to_text(const CheckReport& report, const Terminal& terminal, TraceView view = TraceView::Diff);

/// `412 states, 1,093 transitions`
std::string to_text(const explorer::Counts& counts);

/// The counts that mean something for its method.
std::string effort_of(const CheckReport& report);

/// All that the model printed along the trace.
std::string model_output(const properties::Trace& trace);

}  // namespace weft::reports
