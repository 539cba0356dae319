#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "properties/context.h"

namespace weft::properties {

/// The states of a small instance and the steps between them, in words.
struct StateGraph {
  struct Node {
    lts::Datum state;
    std::size_t depth = 0;
    bool complete = false;              ///< all its steps are in the graph
    std::vector<std::string> failures;  ///< the names of what fails in it, or in steps from it
  };
  struct Edge {
    std::size_t from = 0;
    std::size_t to = 0;
    lts::StepDescription step;
  };
  std::vector<Node> nodes;            ///< the states, in breadth-first order
  std::vector<Edge> edges;            ///< the steps that change a state, ordered by their first node
  std::vector<std::string> failures;  ///< the names of what fails in initial steps
  bool complete = true;
};

/// Returns the graph of the first `most` states. The System may reduce by symmetry, but must give all successors.
StateGraph state_graph(const CheckContext& context, std::size_t most);

}  // namespace weft::properties
