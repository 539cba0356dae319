#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "explorer/checkpoint/checkpoint.h"
#include "properties/safety/property_table.h"

namespace weft::properties {

/// A checkpoint of format 1 does not say what its model meant, so nothing in it is trusted. The search starts from the
/// initial states, and each level must be the saved one; it is then the saved states that are expanded again.
class Revalidation {
 public:
  enum class Result : std::uint8_t { Open, Agrees, Differs };

  Revalidation(explorer::SavedLevels saved, std::vector<Candidate> candidates)
      : saved_(std::move(saved)), candidates_(std::move(candidates)) {}

  /// Each time that the search has closed a level, on all ranks together.
  Result compare(const explorer::Search& search, const PropertyTable& table) const;

 private:
  explorer::SavedLevels saved_;
  std::vector<Candidate> candidates_;
};

}  // namespace weft::properties
