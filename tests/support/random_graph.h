#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <vector>

#include "support/graph_system.h"
#include "support/random.h"

namespace weft::test {

inline GraphSystem random_graph() {
  GraphSystem graph;
  const int size = between(1, 60);
  const int least_degree = between(0, 1);
  graph.successors.resize(size);
  for (auto& targets : graph.successors) {
    for (int i = between(least_degree, 3); i > 0; --i) targets.push_back(between(0, size - 1));
  }
  if (one_in(2)) graph.initial.push_back(between(0, size - 1));
  return graph;
}

/// The distance of each vertex that can be reached.
inline std::map<GraphSystem::Vertex, std::size_t> distances(const GraphSystem& graph,
                                                            const std::vector<GraphSystem::Vertex>& from) {
  std::map<GraphSystem::Vertex, std::size_t> distance;
  for (const auto vertex : from) distance[vertex] = 0;
  for (std::deque queue(from.begin(), from.end()); !queue.empty(); queue.pop_front()) {
    for (const auto next : graph.successors[queue.front()]) {
      if (distance.try_emplace(next, distance[queue.front()] + 1).second) queue.push_back(next);
    }
  }
  return distance;
}

}  // namespace weft::test
