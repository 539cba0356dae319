#pragma once

#include <cstddef>

#include "explorer/system.h"

namespace weft::explorer {

/// Sees what one thread of a search finds.
class Observer {
 public:
  virtual ~Observer() = default;

  /// States stored for the first time, `depth` steps from the start, with ids from `first` on.
  virtual void discovered(Stepper& stepper, States batch, StateId first, std::size_t depth) = 0;
  /// `parents` is empty for the expansion that gives the initial states.
  virtual void expanded(Stepper& stepper, States parents, const Expansion& expansion, std::size_t depth) = 0;
};

}  // namespace weft::explorer
