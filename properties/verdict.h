#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "explorer/control.h"
#include "explorer/description.h"
#include "properties/statistics.h"

namespace weft::properties {

enum class Outcome : std::uint8_t {
  Verified,  ///< every reachable state was explored
  Violated,
  Incomplete,
};

struct TraceStep {
  explorer::StepDescription step;
  std::optional<explorer::Datum> state;    ///< none after a step that failed
  std::vector<explorer::Standing> actors;  ///< after it
};

/// The initial step, then the rules. It has been replayed.
using Trace = std::vector<TraceStep>;

struct Violation {
  explorer::FlawDescription flaw;
  Trace trace;           ///< empty if the flaw is that nothing reaches something
  bool shortest = true;  ///< unless a limit ended the search within the last level
  /// The run goes on for ever by repeating the steps after this one; if there are none, by resting.
  std::optional<std::size_t> loop;

  std::size_t steps() const { return trace.empty() ? 0 : trace.size() - 1; }
};

/// Of a declared property, or of a kind of failure such as `deadlock` or `range`.
struct PropertyVerdict {
  std::string name;
  explorer::Flaw kind{};
  Outcome outcome = Outcome::Incomplete;
  std::optional<Violation> violation;
};

/// Where the states were kept. The rest of a verdict does not depend on it.
struct Storage {
  bool compressed = false;
  bool spilled = false;
  bool has_graph = false;
  std::size_t ranks = 1;
  std::uint64_t resumed = 0;           ///< the states read from a checkpoint
  std::optional<std::uint64_t> saved;  ///< the states in the checkpoint now, if one is kept
  std::vector<std::string> troubles;   ///< with the disk
};

struct Verdict {
  Outcome outcome = Outcome::Incomplete;
  explorer::Limit limit = explorer::Limit::None;
  explorer::Counts counts;
  std::optional<Violation> violation;  ///< the first
  std::vector<PropertyVerdict> properties;
  bool runs_cut = false;  ///< some steps failed, and what holds was not checked beyond them
  std::vector<std::string> assumptions;
  std::vector<std::string> never_fired;  ///< in a complete search
  Statistics statistics;                 ///< as far as they were asked for
  Storage storage;
};

/// What a kind of failure is called where it stands for a property.
std::string name_of_check(explorer::Flaw flaw);

}  // namespace weft::properties
