#pragma once

#include "properties/context.h"

namespace weft::properties {

struct FailingRun {
  Path path;
  Candidate candidate;  ///< the violation in its last state
};

/// Looks for a shorter run in which the same property fails, for a fixed amount of work or until it is stopped.
void shorten(FailingRun& run, const CheckContext& context, explorer::Stepper& stepper);

}  // namespace weft::properties
