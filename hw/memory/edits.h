#pragma once

// The ways in which each architecture can order an access more strongly, and roughly what they cost.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "hw/memory/test.h"

namespace weft::hw::memory {

/// A fence put before an instruction, or a stronger order for it.
struct Edit {
  enum class Kind : std::uint8_t { Insert, Strengthen, StrengthenFailure };
  Kind kind{};
  std::size_t thread = 0;
  Span instruction;
  Order order = Plain;
  std::string name;  ///< of the fence, the instruction or the memory order that it brings in
  unsigned cost = 0;
};

/// Every edit that would make the test's code more strongly ordered.
std::vector<Edit> possible_edits(const Test& test);

Test edited(Test test, std::span<const Edit> edits);

}  // namespace weft::hw::memory
