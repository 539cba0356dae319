#include "explorer/distributed/mpi/launch.h"
#include "explorer/refusal.h"

namespace weft::explorer {

std::unique_ptr<Team> join_launch() {
  if (is_launched()) throw Refusal("this weft was built without MPI, so it cannot run under mpirun or srun");
  return std::make_unique<Solo>();
}

}  // namespace weft::explorer
