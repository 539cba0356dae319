#pragma once

#include "explorer/communicator.h"

namespace weft::cli {

/// Once, before the rest. Throws explorer::Refusal.
void join_ranks();

/// Those that were launched together with this process; as a rule it is alone.
explorer::Communicator& ranks();

/// Only that one prints answers and writes files.
inline bool is_first_rank() { return ranks().rank() == 0; }

/// True unless the first rank meant to go on. It may be asked again.
bool leave_ranks();

/// Last of all. It waits for the others, since a launcher kills those that are left once one has ended in failure.
void part_ranks();

}  // namespace weft::cli
