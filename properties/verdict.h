#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "explorer/control.h"
#include "explorer/description.h"

namespace weft::properties {

enum class Outcome : std::uint8_t {
  Verified,  ///< every reachable state was explored
  Violated,
  Incomplete,
};

struct TraceStep {
  explorer::StepDescription step;
  std::optional<explorer::Datum> state;  ///< none after a step that failed
};

/// The initial step, then the rules. It has been replayed.
using Trace = std::vector<TraceStep>;

struct Violation {
  explorer::FlawDescription flaw;
  Trace trace;           ///< empty if the flaw is that nothing reaches something
  bool shortest = true;  ///< unless a limit ended the search within the last level

  std::size_t steps() const { return trace.empty() ? 0 : trace.size() - 1; }
};

struct PropertyVerdict {
  std::string name;
  explorer::Flaw kind{};  ///< of its violation
  Outcome outcome = Outcome::Incomplete;
};

struct Verdict {
  Outcome outcome = Outcome::Incomplete;
  explorer::Limit limit = explorer::Limit::None;
  explorer::Counts counts;
  std::optional<Violation> violation;
  std::vector<PropertyVerdict> properties;
  std::vector<std::string> assumptions;
};

}  // namespace weft::properties
