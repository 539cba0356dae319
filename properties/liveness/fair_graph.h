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
  /// With an ActionJudge, a state gets an arc to nowhere for those of the `actions` that it enables and no arc takes.
  FairGraph(const ExploredGraph& explored, std::size_t actions);

  /// Do the obligations come from an ActionJudge? The id of each is then its action.
  bool has_actions() const { return has_actions_; }
  /// Gives the labels the obligations that follow from these conditions, in place of any earlier ones.
  void assume(std::span<const lts::ActionCondition> conditions);
  /// Returns the obligations that every loop must meet, enabled or not.
  std::span<const std::uint32_t> required() const { return required_; }
  /// May a loop have arcs with this label?
  bool may_repeat(std::uint32_t label) const { return may_repeat_all() || is_forbidden_[label] == 0; }
  bool may_repeat_all() const { return is_forbidden_.empty(); }
  /// Does the first state come before the second, whichever threads have found them? Any thread may ask.
  bool precedes(Vertex a, Vertex b) const;
  /// Does the order of the arcs of a state depend on timing?
  bool is_numbered() const { return explored_.search.numbering().is_used(); }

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
  bool may_rest_in(Vertex state) const {
    return (has_actions_ ? required_.empty() : graph_.at_rest(state)) && !owes_a_step(state);
  }
  /// Returns all states, in batches that a Stepper takes.
  const std::vector<lts::Segment>& batches() const { return batches_; }
  /// Returns the initial states, in no lasting order.
  const std::vector<Vertex>& initial_states() const { return initial_; }

 private:
  struct SharedNumbers;
  class Labeller;
  /// An action that holds of the arcs with some label.
  struct Taken {
    std::uint32_t action = 0;
    bool is_enabled = false;  ///< it is under fairness, and enabled where they begin
  };

  bool owes_a_step(Vertex state) const;

  const ExploredGraph& explored_;
  const explorer::Graph& graph_;
  std::size_t actions_;
  bool has_actions_;
  std::vector<Label> labels_;
  std::vector<std::vector<Taken>> taken_;   ///< for each label, if there are actions
  std::vector<std::uint8_t> is_forbidden_;  ///< for each label, or empty if none is
  std::vector<std::uint32_t> required_;
  std::vector<lts::Renaming> renamings_;
  std::vector<lts::Segment> batches_;
  std::vector<Vertex> initial_;
};

}  // namespace weft::properties
