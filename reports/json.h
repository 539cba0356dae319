#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "reports/check_report.h"

namespace weft::reports {

std::string to_json(const CheckReport& report);
std::string rejection_json(std::span<const Diagnostic> errors);
std::string internal_error_json(std::string_view message);

}  // namespace weft::reports
