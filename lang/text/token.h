#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/source.h"

namespace weft::text {

struct Token {
  enum class Kind : std::uint8_t { Identifier, Keyword, Punctuation, Number, String, End };

  Kind kind = Kind::End;
  std::string text;  ///< in the one spelling that the parser knows
  Span span;
  bool starts_line = false;
};

/// A lexer's position in a Source.
class Scanner {
 public:
  explicit Scanner(const Source& source) : source_(source), rest_(source.text()) {}

  static bool is_digit(char c) { return c >= '0' && c <= '9'; }
  static bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

  std::string_view rest() const { return rest_; }
  void skip(std::size_t bytes) { rest_.remove_prefix(std::min(bytes, rest_.size())); }
  bool take(std::string_view text);
  bool take_blank();

  /// The next token starts here.
  void mark() { begin_ = offset(); }
  Span span() const { return {&source_, begin_, offset()}; }

  /// Throws InputError about the next character.
  [[noreturn]] void refuse_character();

 private:
  std::uint32_t offset() const { return static_cast<std::uint32_t>(source_.text().size() - rest_.size()); }

  const Source& source_;
  std::string_view rest_;
  std::uint32_t begin_ = 0;
};

/// Decimal, or hexadecimal after `0x`. Throws InputError.
std::uint64_t value_of(const Token& number);

}  // namespace weft::text
