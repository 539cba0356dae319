#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "properties/verdict.h"

namespace weft::reports {

/// All that `weft check` has to say.
struct CheckReport {
  std::string model;
  std::vector<std::string> settings;  ///< `NODES = 3`
  properties::Verdict verdict;
  std::vector<Diagnostic> warnings;
  std::chrono::duration<double> time{};
  bool native = false;  ///< the search ended on native code
};

}  // namespace weft::reports
