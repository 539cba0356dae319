#include "reports/format/aligned.h"

#include <algorithm>

#include "base/source.h"

namespace weft::reports {
namespace {

using Tone = Terminal::Tone;

std::vector<std::vector<Cell>> cells_of(const Rows& rows, Tone heading) {
  std::vector<std::vector<Cell>> cells(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const std::string& text : rows[i]) cells[i].push_back({printable(text), i == 0 ? heading : Tone::Plain});
  }
  return cells;
}

}  // namespace

std::string table(const std::vector<std::vector<Cell>>& rows, const Terminal& terminal, Columns columns) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], count_characters(row[i].text));
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = row[i].text.empty() ? "" : terminal.paint(row[i].tone, row[i].text);
      const std::string padding = spaces_after(row[i].text, widths[i]);
      text.append(i == 0 ? columns.indent : columns.gap, ' ');
      text += i < columns.sides.size() && columns.sides[i] == '>' ? padding + cell : cell + padding;
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string aligned(const Rows& rows) { return table(cells_of(rows, Tone::Plain), {}, {.indent = 2, .gap = 2}); }

std::string aligned(const Rows& rows, std::string_view sides, const Terminal& terminal) {
  return table(cells_of(rows, Tone::Faint), terminal, {.indent = 2, .sides = sides});
}

}  // namespace weft::reports
