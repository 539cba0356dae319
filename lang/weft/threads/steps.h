#pragma once

// Turns a thread that was lowered as sequential code into a part of the state, and a rule for each of its points.

#include <cstddef>

#include "lang/weft/semantics/context.h"
#include "lang/weft/semantics/locks.h"

namespace weft::weftlang {

/// Adds a thread's state: an enum with a case for each point, whose fields are the variables that are live there.
void lay_out(const Code& code, Actor& thread, const ir::Block& body);

/// Adds a rule for each point, and returns what comes before the first step, which is part of `init`. `cx` is where
/// the body was lowered. Throws InputError.
const ir::Function& add_steps(Context& cx, const ir::Block& body, const LockTypes& locks, const Type& thread_id,
                              std::size_t fairness_group);

}  // namespace weft::weftlang
