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

/// Cuts a Source into tokens. A language says what its comments and its tokens are.
class Lexer : protected CharCursor {
 public:
  explicit Lexer(const Source& source) : CharCursor(source) {}
  virtual ~Lexer() = default;

  /// Returns the tokens, of which the last is an End. Throws InputError.
  std::vector<Token> tokens() &&;

 protected:
  /// Passes a comment, or returns false if none starts here.
  virtual bool take_comment() = 0;
  /// Reads a token. There is text left, and it starts with neither a blank nor a comment.
  virtual Token take_token() = 0;

  /// Returns what has been taken of this token or comment.
  Span span() const { return since(begin_); }
  /// Is the cursor at the `.5` of `1.5`?
  bool at_fraction() const { return at(".") && is_digit(peek(1)); }
  bool follows_symbol(std::string_view symbol) const;

  /// Passes the text from `opening` to the end of the line.
  bool take_line(std::string_view opening);
  /// Reads the first of the symbols that is here, so the longer ones must come first.
  std::optional<Token> take_symbol(std::span<const std::string_view> symbols);
  /// Returns what has been taken, as a keyword if it is among the `reserved` words, which are sorted.
  Token word(std::string text, std::span<const std::string_view> reserved) const;

  /// Throws InputError about the next character.
  [[noreturn]] void refuse_character();

 private:
  bool take_blank();

  std::uint32_t begin_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace weft::text
