#pragma once

#include <vector>

#include "properties/safety/monitor.h"

namespace weft::properties {

/// Checks states that are not part of a search for all that a search would find in them: everything but what needs the
/// whole graph.
class StateChecker {
 public:
  struct Result {
    explorer::Expansion next;           ///< the successors, until the Stepper next expands
    std::vector<Candidate> candidates;  ///< a candidate for each entry that fails, in the order of precedence
  };

  explicit StateChecker(const CheckContext& context)
      : open_(context.table.checked()),
        no_labels_(context.table.properties(), {}, no_memory_),
        monitor_(context, open_, no_labels_) {}

  /// Checks and expands a batch. An empty one stands for the start.
  Result check(explorer::Stepper& stepper, lts::States batch) {
    if (!batch.empty()) monitor_.discovered(stepper, batch, 0, 0);
    const explorer::Expansion next = batch.empty() ? stepper.start() : stepper.expand(batch);
    monitor_.expanded(stepper, batch, next, 0);
    return {next, by_precedence(monitor_.take_candidates())};
  }
  Result check(explorer::Stepper& stepper, const lts::State& state) {
    return check(stepper, state.empty() ? lts::States() : lts::States(state));
  }

  Monitor& monitor() { return monitor_; }

 private:
  std::vector<bool> open_;
  explorer::Budget no_memory_{0};
  Labels no_labels_;
  Monitor monitor_;
};

}  // namespace weft::properties
