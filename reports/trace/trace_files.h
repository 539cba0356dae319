#pragma once

// A report's trace in the formats of other tools.

#include <string>

#include "reports/results.h"

namespace weft::reports {

/// Returns a sequence diagram. Mermaid's arrows are level, so each stands where its message ends.
std::string to_mermaid(const CheckReport& report);

/// Returns a log with vector clocks, under the two lines that tell ShiViz how to read it.
std::string to_shiviz(const CheckReport& report);

}  // namespace weft::reports
