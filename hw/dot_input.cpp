#include "hw/dot_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "base/numbers.h"
#include "base/spelling.h"

namespace weft::hw {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool in_dot_id(char c) { return in_word(c) || !is_ascii(c); }

/// What stands between `opening` and the last single quote.
std::string_view quoted_after(std::string_view opening, std::string_view complaint) {
  const std::size_t at = complaint.find(opening);
  if (at == nowhere) return {};
  complaint.remove_prefix(at + opening.size());
  return complaint.substr(0, complaint.rfind('\''));
}

}  // namespace

std::size_t DotInput::read(std::span<char> buffer) {
  const std::string_view rest = text_.substr(position_, buffer.size());
  const std::size_t word = leading(rest, in_dot_id).size();
  // Flex scans a token again after each piece of it, so the pieces of a long string or comment must grow.
  const std::size_t least = 1 + ((position_ - last_placed_) / 256);
  const std::string_view piece = rest.substr(0, std::max(word, least));
  position_ += piece.size();
  // With the carriage return, a backslash at the end of a line would not join it to the next.
  const std::size_t size = std::ranges::remove_copy(piece, buffer.begin(), '\r').out - buffer.begin();
  return size == 0 && !piece.empty() ? read(buffer) : size;
}

Span DotInput::span(std::size_t begin, std::size_t size) const {
  return {&source_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(begin + size)};
}

Span DotInput::here() const {
  const std::size_t last = text_.substr(0, position_).find_last_not_of(" \t\r\n");
  return last == nowhere ? span(0, 0) : span(last, 1);
}

std::optional<std::size_t> DotInput::find_last(std::string_view word) const {
  // A word with an escape in it is not in the text, so the search is kept short.
  const std::size_t first = position_ - std::min(position_, word.size() + 4096);
  std::string_view recent = text_.substr(first, position_ - first);
  const auto joins = [&](std::size_t at) {
    return at > 0 && at < text_.size() && in_dot_id(text_[at - 1]) && in_dot_id(text_[at]);
  };
  while (!word.empty()) {
    const std::size_t at = recent.rfind(word);
    if (at == nowhere) break;
    if (!joins(first + at) && !joins(first + at + word.size())) return first + at;
    recent = recent.substr(0, at + word.size() - 1);
  }
  return std::nullopt;
}

Span DotInput::place_of(std::string_view name) {
  last_placed_ = position_;
  const std::optional<std::size_t> at = find_last(name);
  return at ? span(*at, name.size()) : here();
}

Span DotInput::place_of(std::string_view attribute, std::string_view value) {
  const Span name = place_of(attribute);
  const std::size_t at = text_.substr(0, position_).find(value, name.end);
  return at == nowhere ? name : span(at, value.size());
}

/// Graphviz may count too few lines, since it leaves out those within quotes.
std::size_t DotInput::start_of_line_in(std::string_view complaint) const {
  constexpr std::string_view lead = " in line ";
  unsigned line = 1;
  if (const std::size_t at = complaint.find(lead); at != nowhere)
    line = parse_integer<unsigned>(leading(complaint.substr(at + lead.size()), is_digit)).value_or(1);
  return source_.line(std::clamp(line, 1U, source_.line_of(text_.size()))).begin() - text_.begin();
}

InputError DotInput::error_at_end(std::string_view complaint) const {
  const auto mentions = [&](std::string_view words) { return complaint.find(words) != nowhere; };
  const auto at = [&](std::size_t begin) { return begin == nowhere ? here() : span(begin, 1); };
  if (mentions("scanning a quoted")) return {at(text_.rfind('"')), "this quote is never closed"};
  if (mentions("scanning a HTML")) return {at(text_.find('<', last_placed_)), "this '<' is never closed"};
  if (mentions("scanning a /*")) return {at(text_.rfind("/*")), "this comment is never closed"};
  return {here(), "the file ends before the graph's '}'"};
}

InputError DotInput::error_for(std::string_view complaint, bool in_graph, bool directed) const {
  if (const std::string_view number = quoted_after("badly delimited number '", complaint); !number.empty()) {
    const std::size_t at = text_.find(number, start_of_line_in(complaint));
    return {at == nowhere ? here() : span(at, number.size()),
            fmt::format("a name or value that starts like '{}' needs double quotes", number)};
  }
  const std::string_view token = quoted_after(" near '", complaint);
  const std::optional<std::size_t> at = find_last(token);
  const Span place = at ? span(*at, token.size()) : here();
  if (complaint.find("memory exhausted") != nowhere)
    return {place, "this chain of edges is longer than Graphviz can read; split it into statements"};
  if (!in_graph) return {place, "expected a graph, as in 'digraph { a -> b }'"};
  if (complaint.find("syntax error") == nowhere)
    return {place, fmt::format("Graphviz cannot read this{}{}", complaint.empty() ? "" : ": ", complaint)};
  if (token.empty()) return error_at_end(complaint);
  if (token == (directed ? "--" : "->"))
    return {place, directed ? "a digraph's edges are written '->'" : "'->' needs a 'digraph'"};
  const bool is_foreign = token.size() == 1 && std::string_view("-.+/$%&*!?()'|~^\\@").find(token) != nowhere;
  return {place, fmt::format("unexpected '{:.160}'{}", token,
                             is_foreign ? "; a name or value that holds it needs double quotes" : "")};
}

}  // namespace weft::hw
