#pragma once

#include <cstddef>
#include <vector>

#include "hw/topology/deadlock.h"
#include "hw/topology/routes.h"
#include "smt/solver.h"

namespace weft::hw::topology {

/// A blocked packet, as a solver has placed it.
struct Worm {
  const Routes* routes = nullptr;
  std::vector<Routes::Place> places;       ///< from the head back
  std::vector<smt::Solver::Bool> choices;  ///< that put it in each

  std::vector<ChannelId> waits() const;
};

/// A few of the worms that wait only for each other, without the tails that none waits for; none if there are none.
std::vector<Worm> essential(const std::vector<Worm>& worms);

/// A way for all to get to their places; empty if none is found.
Jam send(const std::vector<Worm>& worms, std::size_t channels);

}  // namespace weft::hw::topology
