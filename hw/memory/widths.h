#pragma once

#include <optional>
#include <vector>

#include "hw/memory/unfolding.h"

namespace weft::hw::memory {

/// The one width at which each location is accessed. The test must outlive it.
class Widths {
 public:
  explicit Widths(const Test& test) : test_(test), widths_(test.locations.size()) {}

  /// Throws InputError if another access to the location has another width, or its declaration does not fit.
  void add(const Node& access);
  /// What each location holds at the start.
  std::vector<Value> initial_values() const;

 private:
  const Test& test_;
  std::vector<std::optional<Width>> widths_;
};

}  // namespace weft::hw::memory
