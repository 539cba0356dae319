#pragma once

#include <cstddef>
#include <cstdint>

#include "explorer/system.h"

namespace weft::properties {

/// One instance of a liveness property, as a test on runs. A run refutes it if it ends in a cycle that it enters
/// while waiting, that keeps to states it `may_stay` in, and that has a state without the goal.
struct Acceptance {
  using Kind = lts::Property::Kind;

  Kind kind{};
  std::size_t property = 0;
  std::uint32_t index = 0;

  std::uint32_t premise() const { return 2 * index; }
  std::uint32_t goal() const { return (2 * index) + 1; }

  bool may_stay(bool has_goal) const { return kind == Kind::EventuallyAlways || !has_goal; }
  /// Does the run wait for the goal once it is in a state with these labels?
  bool waits(bool waited, bool is_first, bool has_premise, bool has_goal) const {
    return may_stay(has_goal) && (waited || (kind == Kind::LeadsTo ? has_premise : is_first));
  }
};

}  // namespace weft::properties
