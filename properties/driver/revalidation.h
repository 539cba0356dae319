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

  Revalidation(explorer::SavedLevels saved, std::vector<Finding> findings)
      : saved_(std::move(saved)), findings_(std::move(findings)) {}

  /// Each time that the search has closed a level, on all ranks together.
  Result compare(const explorer::Search& search, const Docket& docket) const;

 private:
  explorer::SavedLevels saved_;
  std::vector<Finding> findings_;
};

}  // namespace weft::properties
