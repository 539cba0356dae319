#pragma once

#include "lang/ir/model.h"

namespace weft::ir {

/// Checks the rules of the IR that the engines and the analyses take for granted, on a model that is finished.
/// A breach is a fault of the front end: it throws std::logic_error, with the rule and the construct.
void verify(const Model& model);

}  // namespace weft::ir
