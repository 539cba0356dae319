#pragma once

#include <span>
#include <string>

#include "reports/results.h"

namespace weft::reports {

/// Returns JUnit XML with a suite for each file and a case for each variant. A failure holds what `weft check` prints.
std::string to_junit(std::span<const TestResult> results);

}  // namespace weft::reports
