#pragma once

#include <string>

#include "properties/explore/state_graph.h"

namespace weft::reports {

/// Returns the graph in DOT. A node shows the variables that are not the same in all.
std::string to_dot(const properties::StateGraph& graph, const std::string& title);

std::string graph_page(const properties::StateGraph& graph, const std::string& title);

}  // namespace weft::reports
