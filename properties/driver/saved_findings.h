#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "properties/candidate.h"
#include "properties/safety/coverage.h"
#include "properties/safety/property_table.h"

namespace weft::properties {

/// Which search a check is at. It starts again when a reduction fails, when one turns out to pay, and for the
/// shortest trace of what a reduced search has found.
struct Plan {
  std::vector<std::string> evidence;  ///< against each reduction that the System has given up, in order
  std::uint64_t effort = 0;           ///< of the analysis behind its partial-order reduction, if it has one
  bool seeks_shortest = false;
};

/// What the watchers of a search know, for another rank or a later run. Its text is part of checkpoint format 2.
struct SavedFindings {
  Plan plan;
  std::vector<std::size_t> closed;    ///< the properties for which no more findings are wanted
  std::vector<Candidate> candidates;  ///< of safety only, here and below
  std::vector<Candidate> known;       ///< certain violations, also of earlier stages
  Coverage coverage;
  std::string evidence;  ///< against a reduction in use

  /// Throws std::invalid_argument.
  static SavedFindings parse(const std::string& text, const PropertyTable& table);
  std::string text(const PropertyTable& table) const;
};

/// What the notes of checkpoint format 1 are good for: to repeat their search, and to compare.
struct Format1Findings {
  Plan plan;
  std::size_t steps = 0;
  std::size_t properties = 0;
  std::vector<Candidate>
      candidates;  ///< their subjects mean something only if the PropertyTable has as many properties

  /// Throws std::invalid_argument.
  static Format1Findings parse(const std::string& text, const PropertyTable& table);
};

}  // namespace weft::properties
