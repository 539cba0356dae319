#pragma once

#include <set>

#include "lang/ir/code.h"

namespace weft::weftlang {

/// Throws InputError if one step of a thread writes a ghost, asserts on it and writes it again. That is how other
/// checkers test mutual exclusion, but here no other thread could run in between, so the assertion could never fail.
/// To put a value back from one of the `backups` is no write.
void check_ghost_assertions(const ir::Block& step, const std::set<const ir::Variable*>& backups);

}  // namespace weft::weftlang
