#pragma once

#include <span>
#include <vector>

#include "lang/tla/system/engine.h"
#include "lts/formula.h"

namespace weft::tla {

/// Returns for each atom the states in which its value counts. It does not where an earlier operand decides, with no
/// temporal operator between them; so `q # <<>> => Head(q) = 1 /\ <>Done` has no error.
std::vector<Mask> needed_atoms(std::span<const lts::Formula> formulas, std::span<const Engine::Truth> atoms);

}  // namespace weft::tla
