#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "properties/safety/monitor.h"

namespace weft::properties {

/// Holds states that are not part of a search to all that a search would find in them: everything but what needs the
/// whole graph.
class Judge {
 public:
  struct Look {
    explorer::Expansion next;       ///< valid until the Stepper next expands
    std::vector<Finding> findings;  ///< one for each subject that fails, in the order of precedence
  };

  Judge(const explorer::System& system, const CheckOptions& options);

  /// An empty batch stands for the start.
  Look look(explorer::Stepper& stepper, explorer::States batch);
  Look look(explorer::Stepper& stepper, const explorer::State& state) {
    return look(stepper, state.empty() ? explorer::States() : explorer::States(state));
  }

  const Docket& docket() const { return docket_; }
  Monitor& monitor() { return monitor_; }
  /// The names of the properties that were asked for, and that it cannot judge.
  std::vector<std::string> beyond_reach() const;

 private:
  Docket docket_;
  explorer::Budget no_memory_{0};
  Labels no_labels_;
  Monitor monitor_;
};

}  // namespace weft::properties
