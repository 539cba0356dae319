#pragma once

#include <map>

#include "explorer/state_space.h"
#include "properties/context.h"

namespace weft::properties {

/// Traces and validates the candidates that are to be shown, and returns them by entry. If that refutes the symmetry,
/// the result means nothing. A search that `is_reduced` by partial order has no shortest traces.
std::map<std::size_t, Violation> counterexamples(const CheckContext& context, const explorer::StateSpace& space,
                                                 const Candidates& candidates, bool is_reduced);

}  // namespace weft::properties
