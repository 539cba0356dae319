#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "explorer/control.h"
#include "properties/liveness/explored_graph.h"

namespace weft::properties {

/// Strongly connected components, by Pearce's variant of Tarjan's algorithm, with stacks of its own.
class Tarjan {
 public:
  using Node = std::uint32_t;

  Tarjan(const ExploredGraph& explored, std::size_t nodes)
      : control_(explored.control),
        rank_(explored.make_vector<std::uint32_t>(nodes, unvisited)),
        path_(explored.make_vector<Frame>()),
        untried_(explored.make_vector<Node>()),
        members_(explored.make_vector<Node>()) {}

  /// Calls `found` with each component that `root` reaches among the open nodes, successors first, and whether it has a
  /// cycle. That must close its members. `graph` has `is_open(node)`, `for_each_successor(node, action)` and
  /// `prefetch(node)`. Once the Control stops, it does nothing more.
  template <class Graph, class Found>
  void search(Graph& graph, Node root, const Found& found) {
    if (!graph.is_open(root) || control_.stopped()) return;
    enter(graph, root);
    while (!path_.empty() && !control_.stopped()) {
      if (untried_.size() == path_.back().untried) {
        leave(found);
        continue;
      }
      const Node next = untried_.back();
      untried_.pop_back();
      // If it has been visited meanwhile, that was from below, and what it reaches has been passed up.
      if (graph.is_open(next) && rank_[next] == unvisited) enter(graph, next);
    }
  }

 private:
  static constexpr std::uint32_t unvisited = 0;

  struct Frame {
    std::size_t untried = 0;  ///< the position from which the untried nodes are its successors
    std::uint32_t rank = 0;   ///< one more than its position among the members
    std::uint32_t low = 0;    ///< the least rank that it is known to reach
    bool has_loop = false;
  };

  template <class Graph>
  void enter(Graph& graph, Node node) {
    members_.push_back(node);
    const auto rank = rank_[node] = static_cast<std::uint32_t>(members_.size());
    Frame frame{untried_.size(), rank, rank};
    graph.for_each_successor(node, [&](Node next) {
      if (!graph.is_open(next)) return;
      if (rank_[next] == unvisited) {
        graph.prefetch(next);
        untried_.push_back(next);
      } else {
        frame.low = std::min(frame.low, rank_[next]);
        frame.has_loop = frame.has_loop || next == node;
      }
    });
    path_.push_back(frame);
  }

  template <class Found>
  void leave(const Found& found) {
    const Frame frame = path_.back();
    path_.pop_back();
    if (frame.low < frame.rank) {
      path_.back().low = std::min(path_.back().low, frame.low);
      return;
    }
    const std::span<const Node> component = std::span(members_).subspan(frame.rank - 1);
    found(component, component.size() > 1 || frame.has_loop);
    for (const Node member : component) rank_[member] = unvisited;
    members_.resize(frame.rank - 1);
  }

  const explorer::Control& control_;
  BudgetedVector<std::uint32_t> rank_;  ///< the rank of each member
  BudgetedVector<Frame> path_;
  BudgetedVector<Node> untried_;
  BudgetedVector<Node> members_;  ///< the nodes of the components that are not complete
};

}  // namespace weft::properties
