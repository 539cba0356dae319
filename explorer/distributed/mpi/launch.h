#pragma once

#include <cstdlib>
#include <memory>
#include <string_view>

#include "explorer/communicator.h"

namespace weft::explorer {

/// Is this one of several ranks? Launchers speak PMIx or PMI to them. A single rank does not count, since it may be a
/// batch job's shell that runs weft many times, and only one of those could start MPI.
inline bool is_launched() {
  if (std::getenv("PMIX_RANK") == nullptr && std::getenv("PMI_RANK") == nullptr) return false;
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* const ranks = std::getenv(name)) return std::string_view(ranks) != "1";
  }
  return true;
}

/// Returns the ranks that mpirun or srun started together with this process, or else this one by itself. A process
/// calls it once, and must then leave() them, and destroy it; that waits for the others. Throws Refusal under a
/// launcher if weft was built without MPI.
std::unique_ptr<Communicator> join_launch();

}  // namespace weft::explorer
