#pragma once

#include <string>

#include "reports/results.h"
#include "reports/trace/trace_text.h"

namespace weft::reports {

/// Returns the verdict in the lines that scripts around CMurphi and Rumur look for. Where the two differ, an error
/// is worded as Rumur does above its trace, and as CMurphi does under `Result:`.
std::string in_murphi_style(const CheckReport& report, TraceView view);

}  // namespace weft::reports
