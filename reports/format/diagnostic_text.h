#pragma once

#include <cstdint>
#include <string>

#include "base/diagnostic.h"
#include "reports/format/terminal.h"

namespace weft::reports {

enum class Severity : std::uint8_t { Error, Warning };

/// Returns `file:line:column: error: message`, then the source line with a caret.
std::string to_text(const Diagnostic& diagnostic, Severity severity, const Terminal& terminal);

}  // namespace weft::reports
