#pragma once

// What the JSON answers of all commands share.

#include <nlohmann/json.hpp>

#include <span>
#include <string>

#include "base/diagnostic.h"

namespace weft::reports {

/// Returns the value on one line. A user's strings need not be valid UTF-8.
inline std::string json_text(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

inline std::string json_line(const nlohmann::ordered_json& object) { return json_text(object) + "\n"; }

/// Adds one of `count` parts of about the same length. Room for all is made at once, since a text that grows by
/// doubling takes twice its memory while it moves.
inline void append_one_of(std::size_t count, const std::string& part, std::string& text) {
  constexpr std::size_t for_the_end = 1U << 16U;
  if (text.size() + part.size() + 2 > text.capacity())
    text.reserve(text.size() + (count * (part.size() + 2) / 4 * 5) + part.size() + for_the_end);
  text += part;
}

inline nlohmann::ordered_json diagnostics_json(std::span<const Diagnostic> diagnostics) {
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const Diagnostic& each : diagnostics) {
    list.push_back({{"file", each.file}, {"line", each.line}, {"column", each.column}, {"message", each.message}});
  }
  return list;
}

}  // namespace weft::reports
