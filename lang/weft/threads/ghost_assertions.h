#pragma once

#include "lang/ir/code.h"

namespace weft::language {

/// Throws InputError if one step of a thread writes a ghost, asserts on it and writes it again. That is how other
/// checkers test mutual exclusion, but here no other thread could run in between, so the assertion could never fail.
void check_ghost_assertions(const ir::Block& step);

}  // namespace weft::language
