#pragma once

#include <vector>

#include "lang/tla/model/model.h"

namespace weft::tla {

/// Returns the values that each variable takes on some random runs, interned and in order.
std::vector<std::vector<Value>> sample_variables(Constants& constants, const Model& model);

}  // namespace weft::tla
