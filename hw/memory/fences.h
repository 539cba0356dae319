#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hw/memory/outcomes.h"
#include "hw/memory/test.h"

namespace weft::hw::memory {

// The ways in which each architecture can order an access more strongly, and roughly what they cost.

/// A fence put before an instruction, or a stronger order for it.
struct Edit {
  enum class Kind : std::uint8_t { Insert, Strengthen, StrengthenFailure };
  Kind kind{};
  std::size_t thread = 0;
  Span instruction;
  Order order = Plain;
  std::string name;  ///< the name of the fence, the instruction or the memory order that it brings in
  unsigned cost = 0;
};

/// Returns every edit that would make the test's code more strongly ordered.
std::vector<Edit> possible_edits(const Test& test);

Test edited(Test test, std::span<const Edit> edits);

struct Repair {
  enum class Kind : std::uint8_t { Needless, Found, Impossible };
  Kind kind{};
  std::vector<Edit> edits;  ///< the edits, in the order of threads and lines
};

/// Returns the fewest edits, and of those the cheapest, that rule out both the outcome asked about and data races.
/// None if the Control stopped the search. Throws InputError, whose message calls this search `option`.
std::optional<Repair> find_repair(const Test& test, Model model, const Resources& resources,
                                  std::string_view option = "the repair");

}  // namespace weft::hw::memory
