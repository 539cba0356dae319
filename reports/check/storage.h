#pragma once

#include <string>

#include "properties/verdict.h"

namespace weft::reports {

/// Where the states were kept, if not simply in memory, and what would take a search further that a limit has ended.
std::string storage_text(const properties::Verdict& verdict);

}  // namespace weft::reports
