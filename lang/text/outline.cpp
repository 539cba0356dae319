#include "lang/text/outline.h"

#include <algorithm>

#include "base/spelling.h"

namespace weft::text {
namespace {

std::string_view bare(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\ufeff";
  return trimmed(text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
}

}  // namespace

std::string excerpt(Span head, std::string_view comment, std::string_view prefix) {
  constexpr unsigned most_lines = 30;
  const Source& source = *head.source;
  const std::string_view first = source.line(head.line());
  const std::string_view before = first.substr(0, head.text().data() - first.data());
  const std::string_view indent = before.substr(0, before.find_first_not_of(" \t"));
  std::string text(prefix);
  const bool leads = bare(before).empty() || bare(before).size() == bare(prefix).size();
  for (unsigned line = head.line() - 1; leads && line > 0 && head.line() - line <= most_lines; --line) {
    const std::string_view above = bare(source.line(line));
    if (!above.starts_with(comment)) break;
    text.insert(0, std::string(above) + '\n');
  }
  std::string_view rest = bare(head.text());
  for (unsigned lines = 1; rest.find('\n') != std::string_view::npos; ++lines) {
    if (lines == most_lines) return text + "...";
    const std::string_view line = rest.substr(0, rest.find('\n'));
    text.append(line.substr(0, line.find('\r'))) += '\n';
    rest.remove_prefix(line.size() + 1);
    if (rest.starts_with(indent)) rest.remove_prefix(indent.size());
  }
  text += rest;
  const std::string_view last = source.line(source.line_of(head.end));
  std::string_view after =
      last.substr(std::min<std::size_t>(source.text().data() + head.end - last.data(), last.size()));
  after.remove_prefix(std::min(after.find_first_not_of(" \t,;{"), after.size()));
  return after.starts_with(comment) ? text.append("  ").append(bare(after)) : text;
}

Span line_span(const Source& source, unsigned number) {
  const std::string_view line = source.line(number);
  const auto start = static_cast<std::uint32_t>(line.data() - source.text().data());
  const auto indent = static_cast<std::uint32_t>(std::min(line.find_first_not_of(" \t"), line.size()));
  return {&source, start + indent, start + static_cast<std::uint32_t>(line.size())};
}

Span through_next(Span whole, Span last, char mark) {
  whole.end =
      static_cast<std::uint32_t>(std::min(whole.source->text().find(mark, last.end) + 1, whole.source->text().size()));
  return whole;
}

}  // namespace weft::text
