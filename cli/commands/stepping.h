#pragma once

#include <cstdint>
#include <cstdio>

#include "properties/explore/walk.h"

namespace weft::cli {

/// Shows the steps that can be taken, and obeys standard input a line at a time until it ends or says to quit.
void steer(properties::Walk& walk, std::uint64_t seed, std::FILE* screen);

}  // namespace weft::cli
