#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "hw/memory/edits.h"
#include "hw/memory/outcomes.h"

namespace weft::hw::memory {

struct Repair {
  enum class Kind : std::uint8_t { Needless, Found, Impossible };
  Kind kind{};
  std::vector<Edit> edits;  ///< in the order of threads and lines
};

/// The fewest edits, and of those the cheapest, that rule out both the outcome asked about and data races.
/// None if the Control stopped the search. Throws InputError, whose message calls this search `option`.
std::optional<Repair> find_repair(const Test& test, Model model, const Resources& resources,
                                  std::string_view option = "the repair");

}  // namespace weft::hw::memory
