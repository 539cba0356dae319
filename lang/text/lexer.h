#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/char_cursor.h"
#include "base/spelling.h"
#include "lang/text/token.h"

namespace weft::text {

using weft::in_word;

/// Cuts a Source into tokens. A language says what its comments and its tokens are.
class Lexer : protected CharCursor {
 public:
  explicit Lexer(const Source& source) : CharCursor(source) {}
  virtual ~Lexer() = default;

  /// The last is an End. Throws InputError.
  std::vector<Token> tokens() &&;

 protected:
  /// False if none starts here.
  virtual bool take_comment() = 0;
  /// There is text left, and it starts with neither a blank nor a comment.
  virtual Token take_token() = 0;

  /// What has been taken of this token or comment.
  Span span() const { return since(begin_); }
  /// At the `.5` of `1.5`.
  bool at_fraction() const { return at(".") && is_digit(peek(1)); }
  bool follows_symbol(std::string_view symbol) const;

  /// From `opening` to the end of the line.
  bool take_line(std::string_view opening);
  /// The first that is here, so the longer ones must come first.
  std::optional<Token> take_symbol(std::span<const std::string_view> symbols);
  /// What has been taken, as a keyword if it is among the `reserved` words, which are sorted.
  Token word(std::string text, std::span<const std::string_view> reserved) const;

  /// Throws InputError about the next character.
  [[noreturn]] void refuse_character();

 private:
  bool take_blank();

  std::uint32_t begin_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace weft::text
