#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "properties/liveness/fair_graph.h"

namespace weft::properties {

/// What holds of all arcs with one label, which is enough to show of many steps that no cycle can take them. The graph
/// must have no renamings.
class StepSummary {
 public:
  using Label = std::uint32_t;

  /// A step that always changes some variable. A cycle that takes it has a step before it that leaves the variable as
  /// this one needs it, and one after it that changes it from there.
  struct Change {
    Label label = 0;
    std::vector<Label> before;
    std::vector<Label> after;
  };

  /// Reads all arcs once, on all threads.
  StepSummary(const FairGraph& graph, std::span<const lts::VariableDescription> variables);

  /// Would it take little memory and time, next to a search for components?
  static bool is_cheap(const FairGraph& graph);

  const std::vector<Change>& changes() const { return changes_; }
  /// Returns the steps that lead from a state with this step to one without it.
  const std::vector<Label>& disablers(Label label) const { return disablers_[label]; }

 private:
  std::vector<Change> changes_;
  std::vector<std::vector<Label>> disablers_;
};

}  // namespace weft::properties
