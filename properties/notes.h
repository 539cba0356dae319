#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "properties/finding.h"
#include "properties/tally.h"

namespace weft::properties {

/// Which search a check is at. It starts again when a reduction fails, when one turns out to pay, and for the
/// shortest trace of what a reduced search has found.
struct Stage {
  std::vector<std::string> evidence;  ///< against each reduction that the System has given up, in order
  std::uint64_t effort = 0;           ///< of the analysis behind its partial-order reduction, if it has one
  bool seeks_shortest = false;
};

/// What the watchers of a search know, for another rank or a later run. As text it is part of a checkpoint, so the
/// names here and the numbers of the enums and subjects in a Finding belong to that format.
struct Notes {
  Stage stage;
  std::vector<bool> open;  ///< for each subject of the Docket
  std::vector<Finding> findings;
  Tally tally;
  std::string evidence;  ///< against a reduction in use

  static Notes parse(const std::string& text);
  std::string text() const;
};

}  // namespace weft::properties
