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
struct Stage {
  std::vector<std::string> evidence;  ///< against each reduction that the System has given up, in order
  std::uint64_t effort = 0;           ///< of the analysis behind its partial-order reduction, if it has one
  bool seeks_shortest = false;
};

/// What the watchers of a search know, for another rank or a later run. Its text is part of checkpoint format 2.
struct Notes {
  Stage stage;
  std::vector<std::size_t> closed;  ///< the properties for which no more findings are wanted
  std::vector<Finding> findings;    ///< of safety only, here and below
  std::vector<Finding> known;       ///< certain violations, also of earlier stages
  Tally tally;
  std::string evidence;  ///< against a reduction in use

  /// Throws std::invalid_argument.
  static Notes parse(const std::string& text, const Docket& docket);
  std::string text(const Docket& docket) const;
};

/// What the notes of checkpoint format 1 are good for: to repeat their search, and to compare.
struct Format1Notes {
  Stage stage;
  std::size_t steps = 0;
  std::size_t properties = 0;
  std::vector<Finding> findings;  ///< their subjects mean something only if the Docket has as many properties

  /// Throws std::invalid_argument.
  static Format1Notes parse(const std::string& text, const Docket& docket);
};

}  // namespace weft::properties
