#include "lang/murphi/cursor.h"

#include <fmt/format.h>

#include <map>

#include "base/diagnostic.h"

namespace weft::murphi {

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

void Cursor::expect_end(std::string_view block, Span opening) {
  if (accept("end") || accept(fmt::format("end{}", block))) return;
  expected(fmt::format("'end' or 'end{0}' to close the '{0}' of line {1}", block, opening.line()));
}

bool Cursor::skip_semicolons() {
  const std::size_t before = position_;
  while (at(";")) take();
  return position_ > before;
}

std::string Cursor::complaint(std::string_view what) const {
  const Token& found = peek();
  switch (found.kind) {
    case Token::Kind::End: return fmt::format("expected {}, found the end of the file", what);
    case Token::Kind::Keyword: return fmt::format("expected {}, found the keyword '{}'", what, found.span.text());
    case Token::Kind::String: return fmt::format("expected {}, found a string", what);
    default: break;
  }
  static const std::map<std::string, std::string> habits{{"and", "&"}, {"or", "|"}, {"mod", "%"}, {"div", "/"}};
  if (habits.contains(found.text)) {
    return fmt::format("expected {}, found '{}'; did you mean '{}'?", what, found.span.text(), habits.at(found.text));
  }
  // A misspelt keyword passes for a name, so the parser stumbles on it or on the token after it.
  std::string hint;
  for (std::size_t back = 0; back <= std::min<std::size_t>(position_, 1) && hint.empty(); ++back) {
    const Token& word = tokens_[position_ - back];
    if (word.kind == Token::Kind::Identifier && word.text.size() > 2) hint = did_you_mean(word.text, keywords());
  }
  return fmt::format("expected {}, found '{}'{}", what, found.span.quote(), hint);
}

void Cursor::expected(std::string_view what) const { throw InputError(peek().span, complaint(what)); }

void Cursor::missing(std::string_view what) const {
  const Span last = tokens_[position_ - 1].span;
  throw InputError({last.source, last.end, last.end}, complaint(what));
}

}  // namespace weft::murphi
