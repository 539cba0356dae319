#include "hw/memory/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <functional>

#include "base/diagnostic.h"

namespace weft::hw::memory {
namespace {

bool is_blank(char c) { return std::isspace(static_cast<unsigned char>(c)) != 0; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

template <class Predicate>
std::string_view prefix(std::string_view text, Predicate fits) {
  return text.substr(0, std::ranges::find_if_not(text, fits) - text.begin());
}

}  // namespace

std::string_view Scanner::rest() {
  while (true) {
    const std::string_view ahead = text_.substr(position_);
    if (!ahead.empty() && is_blank(ahead.front())) {
      ++position_;
    } else if (ahead.starts_with("//")) {
      skip_past("\n");
    } else if (ahead.starts_with("/*")) {
      if (ahead.find("*/") == std::string_view::npos)
        throw InputError({&source_, position_, position_ + 2}, "this comment is never closed");
      skip_past("*/");
    } else if (ahead.starts_with("(*") && !in_c_body_) {
      skip_nested_comment();
    } else {
      return ahead;
    }
  }
}

void Scanner::skip_nested_comment() {
  const Span opening{&source_, position_, position_ + 2};
  int depth = 0;
  do {
    if (position_ >= text_.size()) throw InputError(opening, "this comment is never closed");
    const std::string_view two = text_.substr(position_, 2);
    const int change = static_cast<int>(two == "(*") - static_cast<int>(two == "*)");
    depth += change;
    position_ += change == 0 ? 1 : 2;
  } while (depth > 0);
}

void Scanner::skip_past(std::string_view closing) {
  const std::size_t found = text_.find(closing, position_);
  position_ = static_cast<std::uint32_t>(found == std::string_view::npos ? text_.size() : found + closing.size());
}

Span Scanner::take(std::size_t length) {
  const std::uint32_t begin = position_;
  last_end_ = position_ += static_cast<std::uint32_t>(length);
  return since(begin);
}

bool Scanner::accept(std::string_view symbol) {
  if (!at(symbol)) return false;
  take(symbol.size());
  return true;
}

void Scanner::expect(std::string_view symbol) {
  if (!accept(symbol)) refuse_expecting(fmt::format("'{}'", symbol));
}

std::string_view Scanner::peek_name() { return at_number() ? "" : prefix(rest(), is_in_name); }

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
  std::string_view digits = take(prefix(rest(), is_in_name).size()).text();
  digits = digits.substr(0, digits.find_last_not_of(suffixes) + 1);
  const bool hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
  digits.remove_prefix(hexadecimal ? 2 : 0);
  std::uint64_t bits = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), bits, hexadecimal ? 16 : 10);
  const Span span = since(begin);
  if (error != std::errc() || end != digits.end())
    throw InputError(span, fmt::format("'{}' is not a number of at most 64 bits", span.quote()));
  const auto value = static_cast<Value>(negative ? -bits : bits);
  if (location_at(value)) throw InputError(span, "this number is reserved for the address of a location");
  return value;
}

Span Scanner::word() {
  take(prefix(text_.substr(position_), [](char c) { return c == ' ' || c == '\t'; }).size());
  return take(prefix(text_.substr(position_), [](char c) { return !is_blank(c); }).size());
}

std::uint32_t Scanner::mark() {
  rest();
  return position_;
}

Span Scanner::here() {
  const std::string_view ahead = rest();
  const std::size_t length =
      std::max({prefix(ahead, is_in_name).size(), prefix(ahead, std::not_fn(is_ascii)).size(), std::size_t{1}});
  return {&source_, position_, position_ + static_cast<std::uint32_t>(std::min(length, ahead.size()))};
}

void Scanner::refuse_expecting(std::string_view what) {
  if (at_end()) throw InputError(since(last_end_), fmt::format("expected {}, but the file ends", what));
  const bool foreign = !is_ascii(rest().front());
  throw InputError(here(), fmt::format("expected {}, not '{}'{}", what, here().quote(),
                                       foreign ? ", which is not an ASCII character" : ""));
}

}  // namespace weft::hw::memory
