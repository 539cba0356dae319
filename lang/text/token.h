#pragma once

#include <cstdint>
#include <string>

#include "base/source.h"

namespace weft::text {

struct Token {
  enum class Kind : std::uint8_t { Identifier, Keyword, Punctuation, Number, String, End };

  Kind kind = Kind::End;
  std::string text;  ///< the text, in the one spelling that the parser knows
  Span span;
  bool starts_line = false;
};

/// Returns the value of a decimal number, or of a hexadecimal one after `0x`. Throws InputError.
std::uint64_t value_of(const Token& number);

}  // namespace weft::text
