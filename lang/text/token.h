#pragma once

#include <cstdint>
#include <string>

#include "base/source.h"

namespace weft::text {

struct Token {
  enum class Kind : std::uint8_t { Identifier, Keyword, Punctuation, Number, String, End };

  Kind kind = Kind::End;
  std::string text;  ///< in the one spelling that the parser knows
  Span span;
  bool starts_line = false;
};

/// Decimal, or hexadecimal after `0x`. Throws InputError.
std::uint64_t value_of(const Token& number);

}  // namespace weft::text
