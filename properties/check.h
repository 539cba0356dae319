#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "explorer/control.h"
#include "explorer/system.h"
#include "properties/known_violations.h"
#include "properties/scale.h"
#include "properties/verdict.h"

namespace weft::properties {

/// Partial-order reduction. It is never used where it could change a verdict, or would slow a large search down.
enum class Por : std::uint8_t {
  Off,
  Auto,  ///< not for a small search either
  On,
};

struct CheckOptions {
  std::size_t threads = 0;     ///< zero for one on each core
  std::size_t max_memory = 0;  ///< in bytes; zero for all that is available
  bool deadlock = true;
  bool all = false;               ///< go on after a violation, until each property has its own verdict
  std::vector<std::string> only;  ///< the properties to check, if not all; a step that fails is always reported
  Por por = Por::Off;
  Detail statistics = Detail::None;
  std::optional<std::size_t> max_depth;  ///< states this far from the start are not expanded
  Scale scale;
  /// If this shares the System, traces stay packed and keep it alive. If not, they are worded before check() returns.
  TraceSource traces;
  KnownViolations* known = nullptr;  ///< for another thread, which may have to answer before check() returns
};

/// Explores `system` and judges its properties. The verdict does not depend on the number of threads or ranks.
/// Throws std::logic_error, rather than give a verdict, if a counterexample does not replay; and explorer::Refusal
/// for options that cannot be followed.
Verdict check(explorer::System& system, CheckOptions options, explorer::Control& control);

/// The verdict before anything is known.
Verdict open_verdict(const explorer::System& system, const CheckOptions& options);

/// All that `only` can name.
std::vector<std::string> checkable_names(const explorer::System& system);

}  // namespace weft::properties
