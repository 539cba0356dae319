#include "lang/text/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <utility>

#include "base/diagnostic.h"
#include "base/numbers.h"

namespace weft::text {

std::vector<Token> Lexer::tokens() && {
  while (tokens_.empty() || tokens_.back().kind != Token::Kind::End) {
    const std::uint32_t after_last = begin_ = offset();
    while (take_blank() || take_comment()) begin_ = offset();
    const bool starts_line = tokens_.empty() || since(after_last).text().find('\n') != std::string_view::npos;
    Token token = at_end() ? Token{Token::Kind::End, "", CharCursor::span(after_last, after_last)} : take_token();
    token.starts_line = starts_line;
    tokens_.push_back(std::move(token));
  }
  return std::move(tokens_);
}

bool Lexer::follows_symbol(std::string_view symbol) const {
  return !tokens_.empty() && tokens_.back().kind == Token::Kind::Punctuation && tokens_.back().text == symbol;
}

bool Lexer::take_line(std::string_view opening) {
  if (!take(opening)) return false;
  skip_until("\n");
  return true;
}

bool Lexer::take_blank() {
  // With the no-break space of pasted text, the mark of concatenated files, and DOS's end of file.
  constexpr auto blanks =
      std::to_array<std::string_view>({" ", "\t", "\n", "\r", "\f", "\v", "\u00a0", "\ufeff", "\x1a"});
  return std::ranges::any_of(blanks, [&](std::string_view blank) { return take(blank); });
}

std::optional<Token> Lexer::take_symbol(std::span<const std::string_view> symbols) {
  for (const std::string_view symbol : symbols) {
    if (take(symbol)) return Token{Token::Kind::Punctuation, std::string(symbol), span()};
  }
  return std::nullopt;
}

Token Lexer::word(std::string text, std::span<const std::string_view> reserved) const {
  const bool is_reserved = std::ranges::binary_search(reserved, text);
  return {is_reserved ? Token::Kind::Keyword : Token::Kind::Identifier, std::move(text), span()};
}

void Lexer::refuse_character() {
  const auto byte = static_cast<unsigned char>(peek());
  skip(1);
  while (!at_end() && count_characters(rest().substr(0, 1)) == 0) skip(1);
  const std::string_view text = span().text();
  if (std::isprint(byte) != 0) throw InputError(span(), fmt::format("unexpected character '{}'", text));
  // With its number, since it may be invisible or look like another.
  if (text.size() > 1 && text.size() == static_cast<std::size_t>(std::countl_one(byte))) {
    unsigned point = byte & (0x7fU >> text.size());
    for (const char c : text.substr(1)) point = (point << 6U) | (static_cast<unsigned char>(c) & 0x3fU);
    throw InputError(span(), fmt::format("unexpected character '{}' (U+{:04X})", text, point));
  }
  throw InputError(span(), fmt::format("unexpected byte 0x{:02x}; save the file as UTF-8 text", byte));
}

std::uint64_t value_of(const Token& number) {
  const bool hexadecimal = number.text.starts_with("0x");
  const std::string_view text = std::string_view(number.text).substr(hexadecimal ? 2 : 0);
  const int base = hexadecimal ? 16 : 10;
  if (const auto value = parse_integer<std::uint64_t>(text, base)) return *value;
  const std::string_view digits =
      text.substr(0, text.find_first_not_of(hexadecimal ? "0123456789abcdefABCDEF" : "0123456789"));
  const bool overflows = !digits.empty() && !parse_integer<std::uint64_t>(digits, base);
  throw InputError(number.span, overflows ? "this number does not fit in 64 bits" : "this is not a number");
}

}  // namespace weft::text
