#include "base/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace weft {
namespace {

/// Edits that turn `a` into `b`, a swap of neighbours counting as one and case as none.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) == std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

Diagnostic Diagnostic::at(Span span, std::string message) {
  const std::string_view text = span.text();
  return {.file = span.source->path(),
          .line = span.line(),
          .column = span.source->column_of(span.begin),
          .message = std::move(message),
          .source_line = std::string(span.source->line(span.line())),
          .width = count_characters(text.substr(0, text.find_first_of("\r\n")))};
}

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t longest = 100;
  std::size_t nearest = (word.size() / 3) + 1;
  std::string hint;
  for (const std::string& candidate : candidates) {
    if (candidate == word || std::max(candidate.size(), word.size()) > longest) continue;
    if (const std::size_t distance = edit_distance(word, candidate); distance < nearest) {
      nearest = distance;
      hint = fmt::format("; did you mean '{}'?", candidate);
    }
  }
  return hint;
}

}  // namespace weft
