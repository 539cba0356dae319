#pragma once

#include "explorer/communicator.h"

namespace weft::cli {

/// Joins the MPI launch, if there is one. Call it once, before the functions below. Throws explorer::Refusal.
void join_ranks();

/// Returns the ranks that were launched together with this process; as a rule it is alone.
explorer::Communicator& ranks();

/// Is this rank 0? Only that rank prints answers and writes files.
inline bool is_first_rank() { return ranks().rank() == 0; }

/// Ends this rank's part. Returns true unless the first rank meant to go on. It may be called again.
bool leave_ranks();

/// Ends MPI, last of all. It waits for the other ranks, since a launcher kills those that are left once one has failed.
void finalize_ranks();

}  // namespace weft::cli
