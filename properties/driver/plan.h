#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "explorer/interference.h"

namespace weft::properties {

/// The reductions of one search. A check starts again with another Plan when a symmetry is refuted, when a
/// partial-order reduction turns out to pay, and for the shortest trace of what a reduced search has found.
struct Plan {
  std::vector<std::string> refutations;  ///< why the System has given up each of its symmetries, in order
  std::uint64_t por_effort = 0;          ///< the effort of the analysis behind its partial-order reduction, if any
  bool seeks_shortest = false;           ///< it may have no such reduction
  std::shared_ptr<const explorer::Interference> interference;  ///< the result of that analysis, which is not saved
};

}  // namespace weft::properties
