#pragma once

#include <boost/container/small_vector.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "properties/liveness/explored_graph.h"

namespace weft::properties {

/// The stored graph, with what each arc does for fairness, and to the names of the members of symmetric types.
class FairGraph {
 public:
  // NOLINTNEXTLINE(bugprone-exception-escape): to move a small_vector allocates nothing
  struct Label {
    lts::StepId step{};
    /// The number of the renaming from the real successor to the stored one; zero for none.
    std::uint32_t renaming = 0;
    boost::container::small_vector<explorer::Obligation, 1> obligations;
  };

  /// Relabels all arcs, on all threads. The result is of no use once the Control has stopped.
  explicit FairGraph(const ExploredGraph& explored);

  const ExploredGraph& explored() const { return explored_; }
  std::size_t states() const { return lts::states_in(batches_); }
  std::size_t id_bound() const { return graph_.id_bound(); }
  std::span<const Arc> arcs(Vertex state) const { return graph_.arcs(state); }
  std::size_t labels() const { return labels_.size(); }
  const Label& label(Arc arc) const { return labels_[arc.label]; }
  const lts::Renaming& renaming(std::uint32_t number) const { return renamings_[number]; }
  /// Does any arc rename?
  bool has_renamings() const { return renamings_.size() > 1; }
  /// Returns null without symmetry.
  explorer::Renamer* renamer(std::size_t thread) const { return explored_.search.stepper(thread).renamer(); }
  /// May a fair run stay in this state for ever? Spinning threads leave a state at rest, but still take their turns.
  bool may_rest_in(Vertex state) const { return graph_.at_rest(state) && !owes_a_step(state); }
  /// Returns all states, in batches that a Stepper takes.
  const std::vector<lts::Segment>& batches() const { return batches_; }
  /// Returns the initial states, ordered by their words.
  const std::vector<Vertex>& initial_states() const { return initial_; }

 private:
  struct SharedNumbers;
  class Labeller;

  bool owes_a_step(Vertex state) const;

  const ExploredGraph& explored_;
  const explorer::Graph& graph_;
  std::vector<Label> labels_;
  std::vector<lts::Renaming> renamings_;
  std::vector<lts::Segment> batches_;
  std::vector<Vertex> initial_;
};

}  // namespace weft::properties
