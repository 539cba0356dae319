#pragma once

#include "lts/property.h"
#include "lts/renaming.h"

namespace weft::explorer {

// A System is written in terms of these states, steps and properties.
using namespace lts;

}  // namespace weft::explorer
