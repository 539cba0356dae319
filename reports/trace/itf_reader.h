#pragma once

#include <string>
#include <vector>

#include "base/source.h"
#include "properties/explore/replay.h"
#include "reports/results.h"

namespace weft::reports {

/// What to_itf() wrote, as far as it is needed to run the trace again.
struct SavedTrace {
  std::string variant;
  std::vector<std::string> definitions;  ///< `NODES=3`
  ModelPaths paths;
  properties::SavedRun run;
};

/// Reads what to_itf() wrote. Throws InputError.
SavedTrace read_itf(const Source& source);

}  // namespace weft::reports
