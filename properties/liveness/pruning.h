#pragma once

#include "properties/liveness/step_summary.h"

namespace weft::properties {

/// Rules out states that lie on no fair cycle, in up to 64 subgraphs at once: `subgraphs` has a bit for each at each
/// vertex. This is the work that the instances of a property share, and it often leaves nothing to search.
///
/// A step cannot be on a cycle if the subgraph lacks the steps that would undo it. A fairness constraint with no step
/// left is never met, so no fair cycle passes a state where it is strongly owed, or is owed and stays so. That removes
/// more steps. Each round is one sweep over the arcs, for all subgraphs.
void prune_unfair_states(const FairGraph& graph, const StepSummary& summary, BudgetedVector<lts::Word>& subgraphs);

}  // namespace weft::properties
