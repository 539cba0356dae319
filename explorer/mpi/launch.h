#pragma once

#include <cstdlib>
#include <memory>

#include "explorer/team.h"

namespace weft::explorer {

/// Launchers speak PMIx or its predecessor to their ranks.
inline bool is_launched() { return std::getenv("PMIX_RANK") != nullptr || std::getenv("PMI_RANK") != nullptr; }

/// The ranks that mpirun or srun started together with this process, or else a Solo. Once for each process, which
/// must then leave() the team. Throws Refusal under a launcher if weft was built without MPI.
std::unique_ptr<Team> join_launch();

}  // namespace weft::explorer
