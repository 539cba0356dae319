#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <new>
#include <span>
#include <vector>

#include "explorer/memory.h"
#include "explorer/system.h"

namespace weft::explorer {

/// The edges between stored states, for the properties that need them.
class Graph {
 public:
  /// A Vertex is a StateId in half the bits, since edges outnumber states many times.
  using Vertex = std::uint32_t;
  /// The target of a step that fails.
  static constexpr Vertex nowhere = std::numeric_limits<Vertex>::max();

  struct Arc {
    Vertex to;
    std::uint32_t label;  ///< its StepId, until a pass gives it a label of its own
  };

  static Vertex vertex(StateId id) {
    if (id >= nowhere) throw std::bad_alloc();
    return static_cast<Vertex>(id);
  }

  /// One thread's edges. Those of a batch are sorted by parent as they come, and never move.
  class alignas(64) Recorder {
   public:
    explicit Recorder(Budget& budget) : budget_(budget), batches_(Budgeted<Batch>(budget)) {}
    /// Records the edges of an expansion, whose successors have these `ids`. Throws std::bad_alloc.
    void add(Segment parents, const Expansion& expansion, std::span<const StateId> ids);

   private:
    friend class Graph;
    /// A parent's arcs follow a header, whose `to` is their number and whose `label` is the parent's Motion.
    struct Batch {
      Segment parents;
      Arc* records = nullptr;
    };

    Arc* allocate(std::size_t count);

    Budget& budget_;
    std::deque<Batch, Budgeted<Batch>> batches_;
    std::vector<Region> regions_;
    std::span<Arc> unused_;
    std::size_t region_size_ = 256;
    std::vector<std::size_t> cursors_;
  };

  explicit Graph(Budget& budget) : budget_(budget), headers_(Budgeted<Arc*>(budget)) {}

  Recorder& add_recorder() { return recorders_.emplace_back(budget_); }

  /// Ends the recording. Throws std::bad_alloc.
  void index(StateId id_bound);

  /// Returns one more than any vertex. Ids have gaps, so this is not the number of states.
  std::size_t id_bound() const { return headers_.size(); }
  bool contains(Vertex state) const { return headers_[state] != nullptr; }
  std::span<const Arc> arcs(Vertex state) const {
    assert(contains(state));
    return {headers_[state] + 1, headers_[state]->to};
  }
  std::span<Arc> arcs_to_relabel(Vertex state) { return {headers_[state] + 1, arcs(state).size()}; }
  /// Gives a state one more arc, which moves its others. Each thread names its own Recorder, by the order in which
  /// they were added. Throws std::bad_alloc.
  void add_arc(std::size_t recorder, Vertex state, Arc arc);
  void prefetch(Vertex state) const { __builtin_prefetch(static_cast<const void*>(&headers_[state])); }
  bool at_rest(Vertex state) const {
    assert(contains(state));
    return (headers_[state]->label & Moves) == 0;
  }

 private:
  Budget& budget_;
  std::deque<Recorder> recorders_;
  std::vector<Arc*, Budgeted<Arc*>> headers_;
};

}  // namespace weft::explorer
