#include "explorer/distributed/mpi/launch.h"
#include "explorer/refusal.h"

namespace weft::explorer {

std::unique_ptr<Communicator> join_launch() {
  if (is_launched()) throw Refusal("this weft was built without MPI, so it cannot run under mpirun or srun");
  return std::make_unique<Communicator>();
}

}  // namespace weft::explorer
