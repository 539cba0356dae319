#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/terminal.h"

namespace weft::reports {

using Rows = std::vector<std::vector<std::string>>;

/// An indented table whose first row is its heading. `sides` has a `<` or a `>` for each column.
std::string aligned(const Rows& rows, std::string_view sides, const Terminal& terminal);

}  // namespace weft::reports
