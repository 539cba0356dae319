#pragma once

// The names that scripts depend on.

#include <string_view>

#include "properties/verdict.h"

namespace weft::reports {

std::string_view name_of(properties::Outcome outcome);
std::string_view name_of(explorer::Flaw flaw);
std::string_view name_of(explorer::Limit limit);

}  // namespace weft::reports
