#pragma once

// What can be said of each case once a search has ended.

#include "properties/liveness/explored_graph.h"
#include "properties/safety/coverage.h"
#include "properties/safety/property_table.h"

namespace weft::properties {

/// Only after a complete search. A case that has a finding is overruled once that has replayed.
void rule_on_safety(Docket& docket);

/// Throws std::bad_alloc.
void rule_on_liveness(Docket& docket, const Explored& explored);

/// What was met stays met, but only a `complete` search shows that something never is.
void rule_on_what_was_met(Docket& docket, const Tally& tally, bool complete, Verdict& verdict);

/// Only after a complete search, and the other rulings. What could not have failed does not hold; is there any such?
bool rule_on_vacuity(Docket& docket, const Tally& tally, bool has_states);

}  // namespace weft::properties
