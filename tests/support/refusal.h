#pragma once

#include <fmt/format.h>

#include <string>

#include "base/diagnostic.h"

namespace weft::test {

/// `line:column: message` of the InputError that `read` throws, or `accepted`.
std::string refusal_of(const auto& read) {
  try {
    read();
  } catch (const InputError& error) {
    return fmt::format("{}:{}: {}", error.errors().front().line, error.errors().front().column, error.what());
  }
  return "accepted";
}

}  // namespace weft::test
