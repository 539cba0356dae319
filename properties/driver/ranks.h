#pragma once

// What the ranks of one search tell each other between rounds. All must call each of these together.

#include "explorer/state_space.h"
#include "properties/context.h"
#include "properties/safety/coverage.h"

namespace weft::properties {

/// Gives each rank the candidates of all, and any refutation of the symmetry.
void exchange_candidates(const CheckContext& context, Candidates& candidates);
Coverage of_all_ranks(const CheckContext& context, const Coverage& own);
Storage storage_of_all_ranks(const explorer::StateSpace& space);

}  // namespace weft::properties
