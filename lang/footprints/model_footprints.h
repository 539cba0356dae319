#pragma once

#include <vector>

#include "lang/footprints/abstract_interpreter.h"

namespace weft::footprints {

/// The footprints of all the steps and alarms of a model.
struct ModelFootprints {
  /// Summarizes every rule and every open property. Throws TooHard.
  explicit ModelFootprints(AnalysisContext& context);

  std::vector<Footprint> steps;
  std::vector<bool> owed;                              ///< whether each step is under a fairness constraint
  std::vector<bool> may_stutter;                       ///< whether each step may change a state that is at rest
  std::vector<explorer::Interference::Indices> cases;  ///< the positions in `steps` of each rule instance's cases
  std::vector<Footprint> alarms;
};

}  // namespace weft::footprints
