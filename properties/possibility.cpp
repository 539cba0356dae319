#include "properties/possibility.h"

#include <algorithm>
#include <deque>
#include <vector>

namespace weft::properties {
namespace {

using explorer::Graph;

/// Marks the states from which one of `goals` can be reached.
std::vector<bool> hopeful_states(const Graph& graph, std::size_t id_bound,
                                 const std::ranges::subrange<Goals::const_iterator>& goals) {
  std::vector<bool> hopeful(id_bound);
  std::deque<Graph::Vertex> unvisited;
  const auto mark = [&](Graph::Vertex state) {
    if (!hopeful[state]) unvisited.push_back(state);
    hopeful[state] = true;
  };
  for (const Goal& goal : goals) mark(goal.state);
  for (; !unvisited.empty(); unvisited.pop_front()) std::ranges::for_each(graph.predecessors(unvisited.front()), mark);
  return hopeful;
}

}  // namespace

std::optional<Finding> find_trap(const explorer::Search& search, const Graph& graph, const Goals& goals,
                                 std::uint32_t property, std::uint32_t instances, const explorer::Control& control) {
  std::optional<Finding> nearest;
  for (std::uint32_t instance = 0; instance < instances && !control.stopped(); ++instance) {
    const auto own = std::ranges::equal_range(goals, std::pair(property, instance), {},
                                              [](const Goal& goal) { return std::pair(goal.property, goal.instance); });
    const std::vector<bool> hopeful = hopeful_states(graph, search.store().id_bound(), own);
    for (std::size_t depth = 0; depth < search.levels() && (!nearest || depth <= nearest->depth); ++depth) {
      for (const explorer::Segment batch : search.level(depth)) {
        for (explorer::StateId id = batch.begin; id < batch.end; ++id) {
          if (!hopeful[id])
            keep_first(nearest,
                       {Finding::Kind::Trap, depth, property, instance, explorer::copy_of(search.store()[id])});
        }
      }
    }
  }
  return nearest;
}

}  // namespace weft::properties
