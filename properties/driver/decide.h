#pragma once

// What can be said of each case once a search has ended.

#include "properties/liveness/explored_graph.h"
#include "properties/safety/coverage.h"
#include "properties/safety/property_table.h"

namespace weft::properties {

/// Only after a complete search. A case that has a finding is overruled once that has replayed.
void decide_safety(PropertyTable& table);

/// Throws std::bad_alloc.
void decide_liveness(PropertyTable& table, const ExploredGraph& explored);

/// What was met stays met, but only a `complete` search shows that something never is.
void decide_coverage(PropertyTable& table, const Coverage& coverage, bool complete, Verdict& verdict);

/// Only after a complete search, and the other rulings. What could not have failed does not hold; is there any such?
bool decide_vacuity(PropertyTable& table, const Coverage& coverage, bool has_states);

}  // namespace weft::properties
