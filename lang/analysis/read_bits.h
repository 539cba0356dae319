#pragma once

#include "lang/ir/model.h"

namespace weft::analysis {

/// Returns a state in which all bits are set that the rule may use, with any values of its indices.
lts::State bits_used_by(const ir::Model& model, const ir::Rule& rule);

}  // namespace weft::analysis
