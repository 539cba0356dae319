#pragma once

#include "explorer/graph.h"
#include "explorer/search.h"
#include "properties/labels.h"

namespace weft::properties {

/// What a complete search leaves for the properties that are judged on its graph.
struct Explored {
  const explorer::Search& search;
  const explorer::Graph& graph;
  const Labels& labels;
  explorer::Budget& budget;
  const explorer::Control& control;  ///< once it stops, the absence of a finding means nothing
};

}  // namespace weft::properties
