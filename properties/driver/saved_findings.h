#pragma once

// The driver's part of the checkpoint formats.

#include <string>
#include <vector>

#include "explorer/checkpoint/manifest.h"
#include "properties/context.h"
#include "properties/driver/plan.h"
#include "properties/safety/coverage.h"

namespace weft::properties {

/// What the monitors of a search know, for another rank or a later run.
struct SavedFindings {
  Plan plan;
  std::vector<std::size_t> closed;  ///< the properties for which no more candidates are wanted
  Candidates candidates;            ///< the candidates, of safety only, here and below
  Candidates known;                 ///< certain violations, also of earlier plans
  Coverage coverage;
  std::string refutation;  ///< why the symmetry in use does not hold, if so
  std::string numbers;     ///< what the Numbering saved, if it is used

  /// Reads format 2. Throws std::invalid_argument.
  static SavedFindings parse(const std::string& text, const PropertyTable& table);
  /// Reads what format 1 is good for: the plan, to repeat its search, and the candidates and the sizes of the coverage,
  /// to compare. Throws std::invalid_argument.
  static SavedFindings parse_format_1(const std::string& text, const PropertyTable& table);
  std::string text(const PropertyTable& table) const;
};

/// Returns what a checkpoint must have been made with.
explorer::Identity identity_of(const CheckOptions& options);
/// Returns where each variable lies in a state. Format 1 has the checksum of this very text.
std::string layout_of(explorer::System& system);
/// Returns a digest of all that the states, steps and properties in a checkpoint stand for.
std::string digest_of(const CheckContext& context);

}  // namespace weft::properties
