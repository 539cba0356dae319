#include "cli/common/ranks.h"

#include <memory>

#include "explorer/distributed/mpi/launch.h"

namespace weft::cli {
namespace {

std::unique_ptr<explorer::Communicator>& comm() {
  static std::unique_ptr<explorer::Communicator> comm = std::make_unique<explorer::Communicator>();
  return comm;
}

}  // namespace

void join_ranks() { comm() = explorer::join_launch(); }

explorer::Communicator& ranks() { return *comm(); }

bool leave_ranks() {
  static const bool first_has_left = ranks().leave();
  return first_has_left;
}

void finalize_ranks() {
  leave_ranks();
  comm() = std::make_unique<explorer::Communicator>();
}

}  // namespace weft::cli
