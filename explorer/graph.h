#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <new>
#include <span>
#include <vector>

#include "explorer/memory.h"
#include "explorer/state.h"

namespace weft::explorer {

/// The edges between stored states, for the properties that need them.
class Graph {
 public:
  /// Half a StateId, since edges outnumber states many times.
  using Vertex = std::uint32_t;

  static Vertex vertex(StateId id) {
    if (id >= std::numeric_limits<Vertex>::max()) throw std::bad_alloc();
    return static_cast<Vertex>(id);
  }

  /// One thread's edges.
  class alignas(64) Recorder {
   public:
    explicit Recorder(Budget& budget) : arcs_(Budgeted<Arc>(budget)) {}
    void add(StateId from, StateId to) { arcs_.push_back({vertex(from), vertex(to)}); }

   private:
    friend class Graph;
    struct Arc {
      Vertex from;
      Vertex to;
    };
    std::deque<Arc, Budgeted<Arc>> arcs_;
  };

  explicit Graph(Budget& budget)
      : budget_(budget), starts_(Budgeted<std::size_t>(budget)), sources_(Budgeted<Vertex>(budget)) {}

  Recorder& add_recorder() { return recorders_.emplace_back(budget_); }

  /// Ends the recording and sorts the edges by target. Throws std::bad_alloc.
  void index(StateId id_bound);

  std::span<const Vertex> predecessors(Vertex target) const {
    return std::span(sources_).subspan(starts_[target], starts_[target + 1] - starts_[target]);
  }

 private:
  Budget& budget_;
  std::deque<Recorder> recorders_;
  std::vector<std::size_t, Budgeted<std::size_t>> starts_;
  std::vector<Vertex, Budgeted<Vertex>> sources_;
};

}  // namespace weft::explorer
