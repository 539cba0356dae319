#include "lang/text/cursor.h"

#include <fmt/format.h>

#include "base/diagnostic.h"

namespace weft::text {

void Cursor::Nesting::deepen() {
  if (++cursor_.nesting_ <= max_nesting) return;
  throw InputError(cursor_.peek().span, fmt::format("this nests or chains deeper than the limit of {}", max_nesting));
}

const Token& Cursor::take() {
  const Token& token = peek();
  ++position_;
  return token;
}

bool Cursor::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

Span Cursor::expect(std::string_view text) {
  if (!at(text)) expected(fmt::format("'{}'", text));
  return take().span;
}

Span Cursor::expect_name() {
  if (!at(Token::Kind::Identifier)) expected("a name");
  return take().span;
}

std::optional<std::string> Cursor::accept_string() {
  if (!at(Token::Kind::String)) return std::nullopt;
  return take().text;
}

bool Cursor::skip_semicolons() {
  const std::size_t before = position_;
  while (at(";")) take();
  return position_ > before;
}

std::string Cursor::message_for(std::string_view what) const {
  const Token& found = peek();
  std::string noun =
      fmt::format("{}'{}'", found.kind == Token::Kind::Keyword ? "the keyword " : "", found.span.quote());
  if (found.kind == Token::Kind::End) noun = "the end of the file";
  if (found.kind == Token::Kind::String) noun = "a string";
  return fmt::format("expected {}, found {}{}", what, noun, hint_(previous(), found));
}

void Cursor::expected(std::string_view what) const { throw InputError(peek().span, message_for(what)); }

void Cursor::missing(std::string_view what) const {
  const Span last = previous().span;
  throw InputError({last.source, last.end, last.end}, message_for(what));
}

}  // namespace weft::text
