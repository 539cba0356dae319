#pragma once

// The Informal Trace Format of Apalache and Quint, with what weft needs to run a trace again in its "#meta".

#include <string>
#include <vector>

#include "base/source.h"
#include "properties/rerun.h"
#include "reports/results.h"

namespace weft::reports {

/// Of what weft puts in "#meta". Every release reads all earlier versions.
constexpr int trace_version = 1;

std::string to_itf(const CheckReport& report);

struct SavedTrace {
  std::string variant;
  std::vector<std::string> definitions;  ///< `NODES=3`
  properties::SavedRun run;
};

/// Throws InputError.
SavedTrace read_itf(const Source& source);

}  // namespace weft::reports
