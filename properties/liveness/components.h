#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "explorer/control.h"
#include "explorer/graph.h"
#include "explorer/memory.h"

namespace weft::properties {

using Vertex = explorer::Graph::Vertex;

template <class T>
using BudgetedVector = std::vector<T, explorer::Budgeted<T>>;

/// Strongly connected components, by Pearce's variant of Tarjan's algorithm, with stacks of its own.
class Components {
 public:
  /// Every vertex starts outside the subgraph.
  Components(const explorer::Graph& graph, explorer::Budget& budget, const explorer::Control& control)
      : graph_(graph),
        control_(control),
        rank_(graph.id_bound(), outside, explorer::Budgeted<std::uint32_t>(budget)),
        path_(explorer::Budgeted<Frame>(budget)),
        members_(explorer::Budgeted<Vertex>(budget)) {}

  void admit(Vertex vertex) { rank_[vertex] = unvisited; }
  /// Is the vertex in the component that `found` was given? It may be asked only while `found` runs.
  bool in_component(Vertex vertex) const {
    return vertex != explorer::Graph::nowhere && rank_[vertex] >= component_ && rank_[vertex] != outside;
  }

  /// Calls `found` with each component that `root` reaches among the admitted vertices, successors first, and then
  /// takes it out of the subgraph. Once the Control stops, it does nothing more.
  template <class Found>
  void search(Vertex root, const Found& found) {
    if (rank_[root] != unvisited || control_.stopped()) return;
    enter(root);
    while (!path_.empty() && !control_.stopped()) {
      Frame& top = path_.back();
      const auto arcs = graph_.arcs(top.vertex);
      for (; top.next < arcs.size(); ++top.next) {
        const Vertex to = arcs[top.next].to;
        if (to == explorer::Graph::nowhere) continue;
        if (rank_[to] == unvisited) break;
        rank_[top.vertex] = std::min(rank_[top.vertex], rank_[to]);
      }
      if (top.next < arcs.size()) {
        enter(arcs[top.next].to);
      } else {
        leave(found);
      }
    }
  }

 private:
  static constexpr std::uint32_t unvisited = 0;
  static constexpr std::uint32_t outside = ~std::uint32_t{0};

  struct Frame {
    Vertex vertex;
    std::uint32_t next;  ///< the position of the next arc
    std::uint32_t rank;  ///< its rank on entry: one more than its position among the members
  };

  void enter(Vertex vertex) {
    members_.push_back(vertex);
    path_.push_back({vertex, 0, rank_[vertex] = static_cast<std::uint32_t>(members_.size())});
    for (const auto arc : graph_.arcs(vertex)) {
      if (arc.to == explorer::Graph::nowhere) continue;
      __builtin_prefetch(&rank_[arc.to]);
      graph_.prefetch(arc.to);
    }
  }

  template <class Found>
  void leave(const Found& found) {
    const Frame frame = path_.back();
    path_.pop_back();
    if (rank_[frame.vertex] != frame.rank) return;
    component_ = frame.rank;
    const std::span<const Vertex> component = std::span(members_).subspan(frame.rank - 1);
    found(component);
    for (const Vertex member : component) rank_[member] = outside;
    members_.resize(frame.rank - 1);
  }

  const explorer::Graph& graph_;
  const explorer::Control& control_;
  BudgetedVector<std::uint32_t> rank_;  ///< the least rank that each vertex is known to reach
  BudgetedVector<Frame> path_;
  BudgetedVector<Vertex> members_;  ///< the vertices of the components that are not complete
  std::uint32_t component_ = 0;
};

}  // namespace weft::properties
