#pragma once

#include <vector>

#include "properties/liveness/product.h"
#include "properties/liveness/reachable_pairs.h"

namespace weft::properties {

/// Where the accepted runs of an automaton end.
struct AcceptedRuns {
  const ReachablePairs& reachable;
  const PairSet* on_fair_cycles = nullptr;  ///< the pairs of the fair components, if there are any
  std::vector<Product> products;            ///< the products that have some
  bool has_bad_prefix = false;              ///< one is wanted, and there is one that a fair run begins with
};

/// A path from an initial state, which its first arc only names, and the state that the automaton is in at its end.
struct Stem {
  std::vector<Arc> arcs;
  Automaton::State state = 0;
};

/// Returns the shortest bad prefix, if there is one; or else the shortest way to a rest or a fair component that is
/// accepted. Ties go by the order of states and of arcs, and never by ids. Throws explorer::LimitReached.
Stem shortest_stem(const FairGraph& graph, const Automaton& automaton, AutomatonReader& reader,
                   const AcceptedRuns& runs);

}  // namespace weft::properties
