#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/text/token.h"

namespace weft::text {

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

  /// Returns what to add to an error message about the second token, which follows the first.
  using Hint = std::string (*)(const Token&, const Token&);

  /// The last token is an End.
  Cursor(std::vector<Token> tokens, Hint hint) : tokens_(std::move(tokens)), hint_(hint) {}

  const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(position_ + ahead, tokens_.size() - 1)]; }
  bool at(Token::Kind kind, std::size_t ahead = 0) const { return peek(ahead).kind == kind; }
  /// Is it at this symbol or word, reserved or not?
  bool at(std::string_view text, std::size_t ahead = 0) const {
    return !at(Token::Kind::String, ahead) && peek(ahead).text == text;
  }

  const Token& take();
  bool accept(std::string_view text);
  Span expect(std::string_view text);
  Span expect_name();
  std::optional<std::string> accept_string();
  /// Returns true if there were any.
  bool skip_semicolons();

  const Token& previous() const { return tokens_[std::clamp<std::size_t>(position_, 1, tokens_.size()) - 1]; }
  /// Returns the span from `first` to the last token taken.
  Span since(Span first) const { return first.through(previous().span); }

  std::size_t position() const { return position_; }
  void rewind(std::size_t position) { position_ = position; }

  /// Throws InputError: "expected `what`, found ...".
  [[noreturn]] void expected(std::string_view what) const;
  /// Throws as expected() does, but points just past the last token taken.
  [[noreturn]] void missing(std::string_view what) const;

 private:
  std::string message_for(std::string_view what) const;

  std::vector<Token> tokens_;
  Hint hint_;
  std::size_t position_ = 0;
  std::size_t nesting_ = 0;
};

}  // namespace weft::text
