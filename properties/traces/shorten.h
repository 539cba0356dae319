#pragma once

#include "explorer/control.h"
#include "properties/safety/state_checker.h"

namespace weft::properties {

struct FailingRun {
  Path path;
  Candidate candidate;  ///< the violation in its last state
};

/// Looks for a shorter run in which the same property fails, for a fixed amount of work or until it is stopped.
void shorten(FailingRun& run, const explorer::System& system, explorer::Stepper& stepper, StateChecker& checker,
             const explorer::Control& control);

}  // namespace weft::properties
