#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "explorer/control.h"
#include "lts/description.h"
#include "properties/statistics.h"
#include "properties/trace.h"

namespace weft::properties {

enum class Outcome : std::uint8_t {
  Verified,  ///< every reachable state was explored
  Violated,
  Incomplete,
};

/// Why a violation has no trace.
struct MissingTrace {
  explorer::Limit limit = explorer::Limit::None;
  std::optional<std::size_t> steps;  ///< the number of steps that it would have, if that is known
};

struct Violation {
  lts::FlawDescription flaw;
  Trace trace;           ///< empty if it is `missing`, or the flaw is that nothing reaches something
  bool shortest = true;  ///< no shorter trace exists; a limit, a reduction or a simulation may leave that open
  /// The run goes on for ever by repeating the steps after this one; if there are none, by resting.
  std::optional<std::size_t> loop;
  std::optional<MissingTrace> missing;

  void drop_trace(explorer::Limit limit) {
    if (trace.empty()) return;
    missing = MissingTrace{limit, steps()};
    trace = {};
  }
  std::size_t steps() const {
    if (missing) return missing->steps.value_or(0);
    return trace.empty() ? 0 : trace.size() - 1;
  }
};

/// The verdict on a declared property, or on a kind of failure such as `deadlock` or `range`.
struct PropertyVerdict {
  std::string name;
  lts::Flaw kind{};
  Outcome outcome = Outcome::Incomplete;
  std::optional<Violation> violation;
  std::string vacuous;  ///< why it could not have failed, if that leaves it Incomplete
};

/// Where the states were kept. The rest of a verdict does not depend on it.
struct Storage {
  bool compressed = false;
  bool spilled = false;
  bool has_graph = false;
  std::size_t ranks = 1;
  std::uint64_t resumed = 0;           ///< the states read from a checkpoint
  std::optional<std::uint64_t> saved;  ///< the states in the checkpoint now, if one is kept
  std::vector<std::string> troubles;   ///< the errors of the disk
  bool restarted = false;  ///< the checkpoint was of the model as it once was understood, so it was not resumed
};

struct Verdict {
  Outcome outcome = Outcome::Incomplete;
  explorer::Limit limit = explorer::Limit::None;
  explorer::Counts counts;
  std::optional<Violation> violation;  ///< the first violation
  std::vector<PropertyVerdict> properties;
  bool runs_cut = false;  ///< some steps failed, and what holds was not checked beyond them
  bool bounded = false;   ///< a bound of the model's own truncated or delayed a run
  std::vector<std::string> assumptions;
  std::vector<std::string> never_fired;  ///< the rules that never fired, if the search was complete
  Statistics statistics;                 ///< the statistics that were asked for
  Storage storage;

  /// Did a limit end the work?
  bool was_stopped() const { return limit != explorer::Limit::None && limit != explorer::Limit::Vacuous; }
};

/// Makes a verdict say that a property has failed, and show that violation.
void record(Verdict& verdict, const PropertyVerdict& failed);

/// Removes the traces from a verdict, for a report in which they do not fit within that limit.
void drop_traces(Verdict& verdict, explorer::Limit limit);

/// Returns what a kind of failure is called where it stands for a property.
std::string name_of_check(lts::Flaw flaw);

}  // namespace weft::properties
