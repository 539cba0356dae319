#include "hw/memory/scanner.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostic.h"
#include "base/numbers.h"
#include "base/spelling.h"

namespace weft::hw::memory {

std::string_view Scanner::rest() {
  while (true) {
    cursor_.skip_while(is_blank);
    const Span opening = cursor_.ahead(2);
    if (cursor_.at("//")) {
      cursor_.take_through("\n");
    } else if (cursor_.at("/*")) {
      if (!cursor_.take_through("*/")) throw InputError(opening, "this comment is never closed");
    } else if (cursor_.at("(*") && !in_c_body_) {
      skip_nested_comment();
    } else {
      return cursor_.rest();
    }
  }
}

void Scanner::skip_nested_comment() {
  const Span opening = cursor_.skip(2);
  for (int depth = 1; depth > 0;) {
    if (cursor_.at_end()) throw InputError(opening, "this comment is never closed");
    const int change = static_cast<int>(cursor_.at("(*")) - static_cast<int>(cursor_.at("*)"));
    depth += change;
    cursor_.skip(change == 0 ? 1 : 2);
  }
}

Span Scanner::take(std::size_t length) {
  const Span piece = cursor_.skip(length);
  last_end_ = piece.end;
  return piece;
}

bool Scanner::accept(std::string_view symbol) {
  if (!at(symbol)) return false;
  take(symbol.size());
  return true;
}

void Scanner::expect(std::string_view symbol) {
  if (!accept(symbol)) refuse_expecting(fmt::format("'{}'", symbol));
}

std::string_view Scanner::peek_name() { return at_number() ? "" : leading(rest(), in_word); }

bool Scanner::accept_name(std::string_view name) { return peek_name() == name && accept(name); }

Span Scanner::name(std::string_view what) {
  if (peek_name().empty()) refuse_expecting(what);
  return take(peek_name().size());
}

bool Scanner::at_number() {
  const std::string_view digits = rest().substr(at("-") ? 1 : 0);
  return !digits.empty() && is_digit(digits.front());
}

Value Scanner::number(std::string_view suffixes) {
  if (!at_number()) refuse_expecting("a number");
  const std::uint32_t begin = mark();
  const bool negative = accept("-");
  std::string_view digits = take(leading(rest(), in_word).size()).text();
  digits = digits.substr(0, digits.find_last_not_of(suffixes) + 1);
  const bool hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
  digits.remove_prefix(hexadecimal ? 2 : 0);
  const auto bits = parse_integer<std::uint64_t>(digits, hexadecimal ? 16 : 10);
  const Span span = since(begin);
  if (!bits) throw InputError(span, fmt::format("'{}' is not a number of at most 64 bits", span.quote()));
  const auto value = static_cast<Value>(negative ? -*bits : *bits);
  if (location_at(value)) throw InputError(span, "this number is reserved for the address of a location");
  return value;
}

Span Scanner::word() {
  cursor_.skip_while([](char c) { return c == ' ' || c == '\t'; });
  return take(leading(cursor_.rest(), [](char c) { return !is_blank(c); }).size());
}

std::uint32_t Scanner::mark() {
  rest();
  return cursor_.offset();
}

Span Scanner::here() {
  const std::string_view ahead = rest();
  const std::string_view foreign = leading(ahead, [](char c) { return !is_ascii(c); });
  return cursor_.ahead(std::max({leading(ahead, in_word).size(), foreign.size(), std::size_t{1}}));
}

void Scanner::refuse_expecting(std::string_view what) {
  if (at_end()) throw InputError(since(last_end_), fmt::format("expected {}, but the file ends", what));
  const bool foreign = !is_ascii(rest().front());
  throw InputError(here(), fmt::format("expected {}, not '{}'{}", what, here().quote(),
                                       foreign ? ", which is not an ASCII character" : ""));
}

}  // namespace weft::hw::memory
