#pragma once

#include <cstdint>
#include <cstdio>
#include <string_view>

#include "base/diagnostic.h"
#include "reports/format/terminal.h"

namespace weft::cli {

enum class ExitCode : std::uint8_t { Success, Violated, BadInput, Incomplete, InternalError };

/// Returns the width of the stream's terminal and whether it takes colour, which NO_COLOR turns off.
reports::Terminal terminal_of(std::FILE* stream);

/// Throws std::system_error if standard output cannot be written.
void print(std::FILE* stream, std::string_view text);

// These two write to standard error.
void print_warning(const Diagnostic& warning);
void print_error(const Diagnostic& error);

}  // namespace weft::cli
