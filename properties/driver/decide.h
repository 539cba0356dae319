#pragma once

#include <map>
#include <string>
#include <vector>

#include "properties/property_table.h"
#include "properties/safety/coverage.h"

namespace weft::properties {

/// What the passes of one search have found. As it starts out, it shows nothing to hold.
struct Findings {
  bool is_exhaustive = false;  ///< every reachable state was expanded, and checked for safety
  bool lacks_states = true;    ///< the System should have an initial state, and none was found
  /// The properties whose pass over the graph came to its end, each with why it could not have failed, if that is so.
  std::map<std::size_t, std::string> completed;
  Coverage coverage;
  Candidates candidates;
  std::map<std::size_t, Violation> violations;  ///< the candidates that were traced, by entry
  std::vector<std::string> assumptions;
  Statistics statistics;
  Storage storage;

  /// Returns the violation that is shown, or null.
  const Violation* first_violation() const;
};

/// Makes the verdict. This alone says that anything is verified. `limit` is what has stopped the check, if anything.
Verdict decide(const PropertyTable& table, const Findings& findings, explorer::Limit limit);

}  // namespace weft::properties
