#pragma once

// What the commands have to say.

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "properties/explore/replay.h"
#include "properties/verdict.h"

namespace weft::reports {

struct SimulationFacts {
  std::uint64_t seed = 0;
  std::uint64_t runs = 0;
  std::size_t depth = 0;
  std::size_t steps_at_first = 0;  ///< the steps of the failing run, before it was shortened
};

struct ReplayFacts {
  std::string file;
  std::string property;  ///< the property that the saved trace violated, if any
  std::size_t steps = 0;
  properties::Replay::Ending ending = properties::Replay::Ending::Undecided;
  std::size_t adapted = 0;
  std::size_t followed = 0;          ///< the number of the step that it is stuck at
  std::string stuck_at;              ///< the title of that step
  std::vector<std::string> instead;  ///< what its actor can do there
};

/// The `--config` and `-I` of a command, as seen from the model's folder.
struct ModelPaths {
  std::string config;
  std::vector<std::string> folders;
};

struct CheckReport {
  std::string model;
  std::string variant;
  std::vector<std::string> settings;  ///< `NODES = 3`
  bool all = false;                   ///< the search went on after a violation
  properties::Verdict verdict;
  std::vector<Diagnostic> warnings;
  std::chrono::duration<double> time{};
  std::string engine = "interpret";  ///< what ran the model when the search ended
  std::vector<std::shared_ptr<const Source>> sources;
  std::vector<std::string> definitions;  ///< `NODES=3`, as given
  ModelPaths paths;

  // These are set if the report is not of a search.
  std::optional<SimulationFacts> simulation;
  std::optional<ReplayFacts> replay;
  bool by_hand = false;
  properties::Trace run;  ///< the run to show, if nothing is violated

  const properties::Trace& trace() const { return verdict.violation ? verdict.violation->trace : run; }
  std::optional<std::size_t> loop() const { return verdict.violation ? verdict.violation->loop : std::nullopt; }

  /// Returns a copy without traces, for when they cannot be put into words within that limit.
  CheckReport without_traces(explorer::Limit limit) const {
    CheckReport rest = *this;
    drop_traces(rest.verdict, limit);
    rest.run = {};
    return rest;
  }
};

/// The result of checking one variant against what it expects.
struct TestResult {
  std::string model;
  std::string variant;
  std::string verdict;
  std::string property;  ///< the property that failed
  std::vector<std::string> mismatches;
  std::vector<Diagnostic> errors;
  std::vector<std::string> failed;  ///< the properties that failed, of those expected to
  bool is_partial = false;          ///< only the properties in the expectation were checked
  std::string file;
  std::optional<CheckReport> check;  ///< the report, kept unless the result is ok()
  std::chrono::duration<double> time{};

  bool ok() const { return mismatches.empty(); }
};

struct LibraryEntry {
  struct Variant {
    std::string name;
    std::string summary;
    std::vector<std::string> violated;
    std::vector<std::string> holds;
  };
  std::string name;
  std::string subject;
  std::string path;
  std::string summary;
  std::vector<std::string> properties;
  std::vector<Variant> variants;  ///< the variants, the default first

  std::vector<std::string> other_variants() const {
    std::vector<std::string> names;
    for (std::size_t i = 1; i < variants.size(); ++i) names.push_back(variants[i].name);
    return names;
  }
};

}  // namespace weft::reports
