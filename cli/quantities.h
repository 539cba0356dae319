#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

namespace weft::cli {

/// `512M`, `1.5G`, `8GiB`; the units are powers of 1024. Throws InputError, which names `option`.
std::size_t parse_bytes(std::string_view option, std::string_view text);

/// `90`, `90s`, `500ms`, `10m`, `1.5h`. Throws InputError, which names `option`.
std::chrono::duration<double> parse_duration(std::string_view option, std::string_view text);

}  // namespace weft::cli
