#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <new>
#include <span>
#include <utility>
#include <vector>

#include "properties/liveness/automaton_reader.h"

namespace weft::properties {

/// The stored graph times some states of an automaton: a strongly connected set of them, since no cycle of the product
/// leaves one. Its arcs are worked out as they are followed, and are only those that a loop may have.
class Product {
 public:
  using Node = std::uint32_t;

  /// The graph alone, whose every cycle is accepted.
  explicit Product(const FairGraph& graph) : graph_(graph), states_(1), is_subgraph_(true) {}
  /// `states` are sorted. Throws std::bad_alloc.
  Product(const FairGraph& graph, std::deque<AutomatonReader>& readers, std::vector<Automaton::State> states)
      : graph_(graph),
        readers_(&readers),
        states_(std::move(states)),
        shift_(std::bit_width(static_cast<unsigned>(states_.size() - 1))),
        is_subgraph_(states_.size() == 1 && !graph.has_renamings()) {
    if (size() >= explorer::Graph::nowhere) throw std::bad_alloc();
    slots_.resize(states_.back() + 1, no_slot);
    for (std::uint32_t slot = 0; slot < states_.size(); ++slot) slots_[states_[slot]] = slot;
  }

  const FairGraph& graph() const { return graph_; }
  /// Returns null if there is no automaton.
  AutomatonReader* reader(std::size_t thread) const { return readers_ == nullptr ? nullptr : &(*readers_)[thread]; }
  std::span<const Automaton::State> states() const { return states_; }
  /// Returns one more than any node.
  std::size_t size() const { return graph_.id_bound() << shift_; }
  bool has(Automaton::State state) const { return state < slots_.size() && slots_[state] != no_slot; }
  Node node(Vertex vertex, Automaton::State state) const {
    return (vertex << shift_) | (shift_ == 0 ? 0 : slots_[state]);
  }
  Vertex vertex(Node node) const { return node >> shift_; }
  Automaton::State state(Node node) const { return states_[node & ((1U << shift_) - 1)]; }

  /// Can the automaton stay among its states here? Only such nodes may be asked for their arcs.
  bool goes_on(std::size_t thread, Node node) const {
    return readers_ == nullptr || std::ranges::any_of(reader(thread)->moves(state(node), vertex(node)).all,
                                                      [&](const Automaton::Move& move) { return has(move.to); });
  }

  /// Calls `action(to, move)` for each arc of the product that lies over this arc of the node's vertex.
  template <class Action>
  void follow(std::size_t thread, Node node, Arc arc, const Action& action) const {
    static const Automaton::Move accepting;
    if (!may_be_on_loop(arc)) return;
    if (readers_ == nullptr) {
      action(arc.to, accepting);
      return;
    }
    AutomatonReader& automaton = (*readers_)[thread];
    for (const Automaton::Move& move : automaton.moves(state(node), vertex(node)).all) {
      if (!has(move.to)) continue;
      if (const Automaton::State next = automaton.along(arc, move.to); has(next))
        action(this->node(arc.to, next), move);
    }
  }

  /// Does the same without the moves, which is quicker.
  template <class Action>
  void for_each_target(std::size_t thread, Node node, Arc arc, const Action& action) const {
    if (!is_subgraph_) {
      follow(thread, node, arc, [&](Node to, const Automaton::Move& /*move*/) { action(to); });
    } else if (may_be_on_loop(arc)) {
      action(arc.to);
    }
  }

  template <class Action>
  void for_each_successor(std::size_t thread, Node node, const Action& action) const {
    const std::span<const Arc> arcs = graph_.arcs(vertex(node));
    if (!is_subgraph_ || !graph_.may_repeat_all()) {
      for (const Arc arc : arcs) for_each_target(thread, node, arc, action);
      return;
    }
    // The search for components spends its time here.
    for (const Arc arc : arcs) {
      if (arc.to != explorer::Graph::nowhere) action(arc.to);
    }
  }

 private:
  static constexpr std::uint32_t no_slot = ~std::uint32_t{0};

  bool may_be_on_loop(Arc arc) const { return arc.to != explorer::Graph::nowhere && graph_.may_repeat(arc.label); }

  const FairGraph& graph_;
  std::deque<AutomatonReader>* readers_ = nullptr;
  std::vector<Automaton::State> states_;
  std::vector<std::uint32_t> slots_;  ///< the position of each state among `states_`
  unsigned shift_ = 0;
  bool is_subgraph_;  ///< its nodes are the vertices, and those that go on have all their arcs
};

}  // namespace weft::properties
