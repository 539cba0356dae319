#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lang/murphi/lexer.h"

namespace weft::murphi {

/// A parser's position in the tokens, and its way of saying what it expected there.
class Cursor {
 public:
  /// Every pass recurses over the tree, so its height has a limit.
  static constexpr std::size_t max_nesting = 2000;

  /// Counts levels of the tree for as long as it lives.
  class Nesting {
   public:
    explicit Nesting(Cursor& cursor) : cursor_(cursor), outside_(cursor.nesting_) { deepen(); }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { cursor_.nesting_ = outside_; }
    void deepen();

   private:
    Cursor& cursor_;
    std::size_t outside_;
  };

  explicit Cursor(const Source& source) : tokens_(tokenize(source)) {}

  const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(position_ + ahead, tokens_.size() - 1)]; }
  bool at(Token::Kind kind, std::size_t ahead = 0) const { return peek(ahead).kind == kind; }
  /// At this symbol or word, reserved or not.
  bool at(std::string_view text, std::size_t ahead = 0) const {
    return !at(Token::Kind::String, ahead) && peek(ahead).text == text;
  }

  const Token& take();
  bool accept(std::string_view text);
  Span expect(std::string_view text);
  Span expect_name();
  std::optional<std::string> accept_string();
  /// `end`, or `end` joined with the keyword `block`, which stands at `opening`.
  void expect_end(std::string_view block, Span opening);
  /// True if there were any.
  bool skip_semicolons();

  /// From `first` to the last token taken.
  Span since(Span first) const { return first.through(tokens_[position_ - 1].span); }

  std::size_t position() const { return position_; }
  void rewind(std::size_t position) { position_ = position; }

  /// Throws InputError: "expected `what`, found ...".
  [[noreturn]] void expected(std::string_view what) const;
  /// The same, but pointing just past the last token taken.
  [[noreturn]] void missing(std::string_view what) const;

 private:
  std::string complaint(std::string_view what) const;

  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  std::size_t nesting_ = 0;
};

}  // namespace weft::murphi
