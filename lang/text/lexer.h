#pragma once

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lang/text/token.h"

namespace weft::text {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// Cuts a Source into tokens. A language says what its comments and its tokens are.
class Lexer {
 public:
  explicit Lexer(const Source& source) : source_(source), rest_(source.text()) {}
  virtual ~Lexer() = default;

  /// The last is an End. Throws InputError.
  std::vector<Token> tokens() &&;

 protected:
  /// False if none starts here.
  virtual bool take_comment() = 0;
  /// There is text left, and it starts with neither a blank nor a comment.
  virtual Token take_token() = 0;

  std::string_view rest() const { return rest_; }
  /// What has been taken of this token or comment.
  Span span() const { return {&source_, begin_, offset()}; }
  /// At the `.5` of `1.5`.
  bool at_fraction() const { return rest_.size() > 1 && rest_[0] == '.' && is_digit(rest_[1]); }
  bool follows_symbol(std::string_view symbol) const;

  void skip(std::size_t bytes) { rest_.remove_prefix(std::min(bytes, rest_.size())); }
  void skip_while(bool (*belongs)(char)) { skip(std::ranges::find_if_not(rest_, belongs) - rest_.begin()); }
  bool take(std::string_view text);
  /// From `opening` to the end of the line.
  bool take_line(std::string_view opening);
  /// The first that is here, so the longer ones must come first.
  std::optional<Token> take_symbol(std::span<const std::string_view> symbols);
  /// What has been taken, as a keyword if it is among the `reserved` words, which are sorted.
  Token word(std::string text, std::span<const std::string_view> reserved) const;

  /// Throws InputError about the next character.
  [[noreturn]] void refuse_character();

 private:
  std::uint32_t offset() const { return static_cast<std::uint32_t>(source_.text().size() - rest_.size()); }
  bool take_blank();

  const Source& source_;
  std::string_view rest_;
  std::uint32_t begin_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace weft::text
