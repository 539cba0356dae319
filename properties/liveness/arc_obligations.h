#pragma once

#include <vector>

#include "properties/liveness/explored_graph.h"

namespace weft::properties {

/// Tells what fairness makes of the arcs of the stored graph. For one thread.
class ArcObligations {
 public:
  ArcObligations(const ExploredGraph& explored, explorer::Stepper& stepper)
      : search_(explored.search), stepper_(stepper), has_ghosts_(stepper.has_ghosts()) {}

  explorer::Obligation operator()(explorer::Graph::Vertex from, explorer::Graph::Arc arc) {
    const lts::StateView source = search_.read(from, source_);
    const bool stutters = has_ghosts_ && arc.to != explorer::Graph::nowhere &&
                          stepper_.changes_only_ghosts(source, search_.read(arc.to, target_));
    return stutters ? explorer::Obligation{} : stepper_.obligation(source, arc.step);
  }

 private:
  const explorer::Search& search_;
  explorer::Stepper& stepper_;
  bool has_ghosts_;
  std::vector<lts::Word> source_;
  std::vector<lts::Word> target_;
};

}  // namespace weft::properties
