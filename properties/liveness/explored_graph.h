#pragma once

#include <functional>
#include <vector>

#include "explorer/state_space.h"
#include "properties/candidate.h"
#include "properties/safety/labels.h"

namespace weft::properties {

/// What a complete search leaves for the properties that are decided on its graph.
struct ExploredGraph {
  const explorer::StateSpace& search;
  const explorer::Graph& graph;
  const Labels& labels;
  explorer::Budget& budget;
  const explorer::Control& control;  ///< once this stops, the absence of a candidate means nothing
  /// This is told, on any thread, as soon as a property is known to fail, since a limit may yet end the pass.
  std::function<void(const Candidate&)> found;
};

/// Gives the fairness constraint of each arc of the stored graph. One thread may use it.
class ArcObligations {
 public:
  ArcObligations(const ExploredGraph& explored, explorer::Stepper& stepper)
      : search_(explored.search), stepper_(stepper), has_ghosts_(stepper.has_ghosts()) {}

  explorer::Obligation operator()(lts::StateId from, explorer::Graph::Arc arc) {
    const lts::StateView source = search_.read({from, from + 1}, source_)[0];
    const bool stutters = has_ghosts_ && arc.to != explorer::Graph::nowhere &&
                          stepper_.changes_only_ghosts(source, search_.read({arc.to, arc.to + 1}, target_)[0]);
    return stutters ? explorer::Obligation{} : stepper_.obligation(source, arc.step);
  }

 private:
  const explorer::StateSpace& search_;
  explorer::Stepper& stepper_;
  bool has_ghosts_;
  std::vector<lts::Word> source_;
  std::vector<lts::Word> target_;
};

}  // namespace weft::properties
