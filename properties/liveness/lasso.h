#pragma once

#include <deque>
#include <functional>
#include <set>
#include <vector>

#include "properties/candidate.h"
#include "properties/liveness/product.h"
#include "properties/liveness/reachable_pairs.h"

namespace weft::properties {

/// Where the accepted runs of an automaton end.
struct AcceptedRuns {
  const ReachablePairs& reachable;
  const PairSet* on_fair_cycles = nullptr;  ///< the pairs of the fair components, if there are any
  std::vector<Product> products;            ///< the products that have some
};

/// Returns the shortest bad prefix, if there is one; or else the shortest way to a rest or a fair component that is
/// accepted, then a short fair loop within that. It is a real run, under one set of names. Searches go by the order of
/// the arcs and never by ids, so it does not depend on the threads. Throws explorer::LimitReached.
Lasso shortest_lasso(const FairGraph& graph, const Automaton& automaton, AutomatonReader& reader,
                     const AcceptedRuns& runs);

}  // namespace weft::properties
