#pragma once

// Text about many checks, or many models.

#include <span>
#include <string>

#include "reports/format/terminal.h"
#include "reports/results.h"

namespace weft::reports {

/// Returns a table with a row for each variant and a column for each property.
std::string comparison_text(std::span<const CheckReport> reports, const Terminal& terminal);
/// Returns one line for a check of a sweep that others follow.
std::string sweep_line(const CheckReport& report, const Terminal& terminal);
std::string to_text(const TestResult& result, const Terminal& terminal);
/// Returns text such as `3 passed, 1 failed`.
std::string tally(std::span<const TestResult> results);
std::string to_text(std::span<const LibraryEntry> library, const Terminal& terminal);

}  // namespace weft::reports
