#pragma once

// What the JSON answers of all commands share.

#include <nlohmann/json.hpp>

#include <span>
#include <string>

#include "base/diagnostic.h"

namespace weft::reports {

/// On one line. A user's strings need not be valid UTF-8.
inline std::string json_line(const nlohmann::ordered_json& object) {
  return object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

inline nlohmann::ordered_json diagnostics_json(std::span<const Diagnostic> diagnostics) {
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const Diagnostic& each : diagnostics) {
    list.push_back({{"file", each.file}, {"line", each.line}, {"column", each.column}, {"message", each.message}});
  }
  return list;
}

}  // namespace weft::reports
