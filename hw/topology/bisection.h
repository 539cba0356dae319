#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "explorer/control.h"
#include "hw/topology/network.h"

namespace weft::hw::topology {

/// Two sides whose numbers of terminals differ by one at most. Switches may lie on either.
struct Cut {
  std::vector<bool> side;   ///< each node's side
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

/// Returns the bisection width, which is proven unless stopped. A path must join any two terminals.
Bisection bisect(const Network& network, const explorer::Control& control);

/// Closes the gap between the bounds with Z3 alone.
void close_gap(const Network& network, Bisection& bisection, const explorer::Control& control);

/// Returns the narrowest cut, by dynamic programming, if the network is a tree but for parallel links.
std::optional<Cut> tree_cut(const Network& network);

/// Throws std::logic_error if the sides are not halves.
Cut cut_of(const Network& network, std::vector<bool> side);

/// Returns a narrow cut, by Fiduccia and Mattheyses' moves from many starts. It ends early at one of width `goal`.
Cut search_cut(const Network& network, std::uint32_t goal, const explorer::Control& control);

// Lower bounds on the bisection width.
//
// Those by flow are Leighton's: send a unit from each terminal to each other one. A bisection into a and b terminals
// carries 2ab units, so it has at least 2ab/c links if none carries more than c. Any routes will do, and the more
// evenly they load the links, the better the bound.

/// Returns the bound from shortest paths. It meets the width of meshes, tori, hypercubes and complete graphs.
std::uint32_t shortest_flow_bound(const Network& network, const explorer::Control& control);

/// Returns the bound from paths that avoid the links loaded so far, after fixed work or on reaching `goal`.
std::uint32_t balanced_flow_bound(const Network& network, std::uint32_t goal, const explorer::Control& control);

/// Returns `bound`, or one more if the degrees allow no cut of its parity.
std::uint32_t with_parity(const Network& network, std::uint32_t bound);

}  // namespace weft::hw::topology
