#pragma once

// The names that scripts depend on.

#include <string_view>

#include "properties/verdict.h"

namespace weft::reports {

std::string_view name_of(properties::Outcome outcome);

std::string_view name_of(explorer::Limit limit);

/// What holds, for a reader: `mutual_exclusion`, `no deadlock`.
std::string title_of(const properties::PropertyVerdict& property);

}  // namespace weft::reports
