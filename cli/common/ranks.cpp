#include "cli/common/ranks.h"

#include <memory>

#include "explorer/distributed/mpi/launch.h"

namespace weft::cli {
namespace {

std::unique_ptr<explorer::Team>& team() {
  static std::unique_ptr<explorer::Team> team = std::make_unique<explorer::Solo>();
  return team;
}

}  // namespace

void join_ranks() { team() = explorer::join_launch(); }

explorer::Team& ranks() { return *team(); }

bool leave_ranks() {
  static const bool first_has_left = ranks().leave();
  return first_has_left;
}

void part_ranks() {
  leave_ranks();
  team() = std::make_unique<explorer::Solo>();
}

}  // namespace weft::cli
