#pragma once

#include <span>
#include <string>

#include "reports/results.h"

namespace weft::reports {

/// The verdict, and each trace to step through beside its states and the model's source.
std::string check_page(const CheckReport& report);

/// The same under a table of variants by properties.
std::string comparison_page(std::span<const CheckReport> reports);

}  // namespace weft::reports
