#include "reports/aligned.h"

#include <algorithm>

#include "base/source.h"

namespace weft::reports {

std::string aligned(const Rows& rows, std::string_view sides, const Terminal& terminal) {
  std::vector<std::size_t> widths(sides.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], count_characters(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding = spaces_after(row[i], widths[i]);
      line += (i == 0 ? "  " : "   ") + (sides[i] == '<' ? row[i] + padding : padding + row[i]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += (text.empty() ? terminal.paint(Terminal::Tone::Faint, line) : line) + "\n";
  }
  return text;
}

}  // namespace weft::reports
