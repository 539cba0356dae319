#pragma once

#include <span>
#include <string>

#include "reports/results.h"

namespace weft::reports {

/// Returns an HTML page with the verdict, and each trace to step through beside its states and the model's source.
std::string check_page(const CheckReport& report);

/// Returns such a page for several variants, under a table of variants by properties.
std::string comparison_page(std::span<const CheckReport> reports);

}  // namespace weft::reports
