#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>

#include "explorer/control.h"

namespace weft::properties {

/// Holds the work on a trace, which comes after the search, to the limits of the search. A short trace is worth a
/// little more than those: half a second, and 32 MB.
class TraceLimits {
 public:
  /// `max_memory` is for the whole process; zero stands for all that is available.
  TraceLimits(const explorer::Control& control, std::size_t max_memory);

  /// Throws explorer::LimitReached once the work must end. It is cheap, and any thread may call it.
  void poll();

 private:
  using Clock = std::chrono::steady_clock;

  const explorer::Control& control_;
  std::size_t most_resident_bytes_;
  std::atomic<Clock::time_point> end_ = Clock::time_point::max();
  std::atomic<Clock::time_point> next_measurement_ = Clock::now();
};

}  // namespace weft::properties
