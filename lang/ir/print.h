#pragma once

#include <string>

#include "lang/ir/model.h"

namespace weft::ir {

/// Lists all that bears on the meaning of a finished model, so that two models with one listing behave alike.
///
/// It leaves out positions, paths, the names of locals, and words that are only shown. It does not depend on which
/// trees are shared, and its length is linear in the number of distinct nodes.
std::string print(const Model& model);

}  // namespace weft::ir
