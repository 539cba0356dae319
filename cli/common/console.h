#pragma once

#include <cstdint>
#include <cstdio>
#include <string_view>

#include "base/diagnostic.h"
#include "reports/format/terminal.h"

namespace weft::cli {

enum class ExitCode : std::uint8_t { Success, Violated, BadInput, Incomplete, InternalError };

/// Colour follows the stream and NO_COLOR.
reports::Terminal terminal_of(std::FILE* stream);

/// Throws std::system_error if standard output cannot be written.
void print(std::FILE* stream, std::string_view text);

// On standard error.
void print_warning(const Diagnostic& warning);
void print_error(const Diagnostic& error);

}  // namespace weft::cli
