#pragma once

#include "lang/weft/memory/weak_memory.h"

namespace weft::weftlang {

/// Adds the steps by which a thread's stores leave its buffer, and by which it comes to see newer values.
void add_memory_rules(const Code& outside, const WeakMemory& memory, Actor& thread, bool has_liveness);

}  // namespace weft::weftlang
