#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lang/tla/system/setup.h"

namespace weft::tla {

/// Returns sentences on what the fast path could not pack or cache, and why. No Stepper may be at work.
std::vector<std::string> slow_parts_of(Setup& setup, const Shapes& shapes, std::size_t widenings);

}  // namespace weft::tla
