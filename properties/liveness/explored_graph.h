#pragma once

#include <functional>
#include <vector>

#include "explorer/state_space.h"
#include "properties/candidate.h"
#include "properties/safety/labels.h"

namespace weft::properties {

using Vertex = explorer::Graph::Vertex;
using Arc = explorer::Graph::Arc;

template <class T>
using BudgetedVector = std::vector<T, explorer::Budgeted<T>>;

/// What a complete search leaves for the properties that are decided on its graph.
struct ExploredGraph {
  const explorer::StateSpace& search;
  explorer::Graph& graph;
  const Labels& labels;
  std::function<std::vector<lts::VariableDescription>()> variables;
  explorer::Budget& budget;
  const explorer::Control& control;  ///< once this stops, the absence of a candidate means nothing
  /// This is told, on any thread, as soon as a property is known to fail, since a limit may yet end the pass.
  std::function<void(const Candidate&)> found;

  /// Throws explorer::LimitReached once the Control has stopped.
  void poll() const {
    if (control.stopped()) throw explorer::LimitReached(control.limit());
  }
  template <class T>
  BudgetedVector<T> make_vector(std::size_t size = 0, T value = {}) const {
    return BudgetedVector<T>(size, value, explorer::Budgeted<T>(budget));
  }
};

}  // namespace weft::properties
