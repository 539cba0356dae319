#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace weft::murphi {

struct Token {
  enum class Kind : std::uint8_t { Identifier, Keyword, Punctuation, Number, String, End };

  Kind kind = Kind::End;
  /// A word in lower case, a symbol in its ASCII spelling, or a string without quotes and escapes.
  std::string text;
  Span span;
};

/// Ends with an End token. Words that only CMurphi or only Rumur reserves come out as identifiers. Throws InputError.
std::vector<Token> tokenize(const Source& source);

std::vector<std::string> keywords();
std::string lower_case(std::string_view word);

}  // namespace weft::murphi
