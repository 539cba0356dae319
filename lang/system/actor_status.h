#pragma once

#include <vector>

#include "lang/ir/model.h"
#include "lts/description.h"

namespace weft::lang {

/// Each node and thread, as far as the state itself tells: none is Blocked.
std::vector<explorer::Standing> standings(const ir::Model& model, explorer::StateView state);

}  // namespace weft::lang
