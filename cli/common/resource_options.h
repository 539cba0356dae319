#pragma once

// Amounts of time, memory and threads on the command line. A bad one throws InputError as that is parsed.

#include <chrono>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>

#include "cli/common/commands.h"

namespace weft::cli {

using Seconds = std::chrono::duration<double>;
constexpr Seconds no_time_limit{std::numeric_limits<double>::infinity()};

void add_time_limit(CLI::App& command, Seconds& limit, const std::string& description);
void add_memory_limit(CLI::App& command, std::size_t& bytes, const std::string& description);
void add_threads(CLI::App& command, std::size_t& threads, const std::string& description);

/// Parses a size such as `512M`, `1.5G` or `8GiB`. The units are powers of 1024.
std::size_t parse_bytes(std::string_view option, std::string_view text);

/// Parses a duration such as `90`, `90s`, `500ms`, `10m` or `1.5h`.
Seconds parse_duration(std::string_view option, std::string_view text);

}  // namespace weft::cli
