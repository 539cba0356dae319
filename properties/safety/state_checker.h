#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "properties/safety/monitor.h"

namespace weft::properties {

/// Holds states that are not part of a search to all that a search would find in them: everything but what needs the
/// whole graph.
class StateChecker {
 public:
  struct Look {
    explorer::Expansion next;           ///< valid until the Stepper next expands
    std::vector<Candidate> candidates;  ///< one for each subject that fails, in the order of precedence
  };

  StateChecker(const explorer::System& system, const CheckOptions& options);

  /// An empty batch stands for the start.
  Look look(explorer::Stepper& stepper, lts::States batch);
  Look look(explorer::Stepper& stepper, const lts::State& state) {
    return look(stepper, state.empty() ? lts::States() : lts::States(state));
  }

  const PropertyTable& table() const { return table_; }
  Monitor& monitor() { return monitor_; }
  /// The names of the properties that were asked for, and that it cannot judge.
  std::vector<std::string> beyond_reach() const;

 private:
  PropertyTable table_;
  explorer::Budget no_memory_{0};
  Labels no_labels_;
  Monitor monitor_;
};

}  // namespace weft::properties
