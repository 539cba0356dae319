#pragma once

#include "properties/candidate.h"
#include "properties/liveness/stem.h"

namespace weft::properties {

/// Returns the shortest_stem() and, unless that is a bad prefix or ends at rest, a short fair loop after it. It is a
/// real run, under one set of names, and does not depend on the threads. Throws explorer::LimitReached.
Lasso shortest_lasso(const FairGraph& graph, const Automaton& automaton, AutomatonReader& reader,
                     const AcceptedRuns& runs);

}  // namespace weft::properties
