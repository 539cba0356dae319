#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "reports/format/terminal.h"

namespace weft::reports {

using Rows = std::vector<std::vector<std::string>>;

struct Cell {
  std::string text;
  Terminal::Tone tone = Terminal::Tone::Strong;
};

struct Columns {
  std::size_t indent = 0;
  std::size_t gap = 3;
  std::string_view sides;  ///< a `>` for a column that keeps to the right
};

std::string table(const std::vector<std::vector<Cell>>& rows, const Terminal& terminal, Columns columns = {});

/// Returns an indented, narrow table. The cells may hold any text.
std::string aligned(const Rows& rows);

/// Returns an indented table whose first row is its heading. `sides` has a `<` or a `>` for each column.
std::string aligned(const Rows& rows, std::string_view sides, const Terminal& terminal);

}  // namespace weft::reports
