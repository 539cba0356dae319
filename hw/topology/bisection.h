#pragma once

#include <cstdint>
#include <vector>

#include "explorer/control.h"
#include "hw/topology/network.h"

namespace weft::hw::topology {

/// Two sides whose numbers of terminals differ by one at most. Switches may lie on either.
struct Cut {
  std::vector<bool> side;   ///< by node
  std::uint32_t width = 0;  ///< the links between the sides, whichever way they point
};

struct Bisection {
  /// Why no cut is narrower than `lower_bound`.
  enum class Proof : std::uint8_t { Flow, Tree, Solver };

  Cut cut;  ///< the narrowest found
  std::uint32_t lower_bound = 1;
  Proof proof = Proof::Flow;

  bool is_proven() const { return lower_bound == cut.width; }
};

/// Proven, unless stopped. A path must join any two terminals.
Bisection bisect(const Network& network, const explorer::Control& control);

/// Closes the gap between the bounds with Z3 alone.
void close_gap(const Network& network, Bisection& bisection, const explorer::Control& control);

}  // namespace weft::hw::topology
