#pragma once

#include <cstddef>

#include "explorer/system.h"

namespace weft::explorer {

/// An Observer sees what one thread of a search finds. This one does nothing with it.
class Observer {
 public:
  virtual ~Observer() = default;

  /// Takes the states stored for the first time, `depth` steps from the start, with ids from `first` on.
  virtual void discovered(Stepper& /*stepper*/, States /*batch*/, StateId /*first*/, std::size_t /*depth*/) {}
  /// Takes an expansion. `parents` is empty for the one that gives the initial states.
  virtual void expanded(Stepper& /*stepper*/, States /*parents*/, const Expansion& /*next*/, std::size_t /*depth*/) {}
};

}  // namespace weft::explorer
