#pragma once

#include <functional>

#include "explorer/backends/cpu/search.h"
#include "explorer/graph.h"
#include "properties/candidate.h"
#include "properties/safety/labels.h"

namespace weft::properties {

/// What a complete search leaves for the properties that are judged on its graph.
struct ExploredGraph {
  const explorer::Search& search;
  const explorer::Graph& graph;
  const Labels& labels;
  explorer::Budget& budget;
  const explorer::Control& control;  ///< once it stops, the absence of a finding means nothing
  /// To be told, on any thread, as soon as a property is known to fail. A limit may yet keep the finding from being
  /// returned.
  std::function<void(const Candidate&)> found;
};

}  // namespace weft::properties
