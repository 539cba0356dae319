#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string_view>

namespace weft {

/// Returns the number that all of `text` spells, if it fits in T. It has no blanks, no `+` and no prefix such as `0x`.
template <std::integral T>
std::optional<T> parse_integer(std::string_view text, int base = 10) {
  T value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace weft
