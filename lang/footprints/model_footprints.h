#pragma once

#include <vector>

#include "lang/footprints/abstract_interpreter.h"

namespace weft::footprints {

/// The footprints of a whole model.
struct ModelFootprints {
  /// Throws TooHard.
  explicit ModelFootprints(AnalysisContext& context);

  std::vector<Footprint> steps;
  std::vector<bool> owed;                              ///< for each of those
  std::vector<bool> may_stutter;                       ///< for each of those: may it change a state that is at rest?
  std::vector<explorer::Interference::Indices> cases;  ///< for each rule instance, positions in `steps`
  std::vector<Footprint> alarms;
};

}  // namespace weft::footprints
