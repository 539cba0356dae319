#include "properties/liveness/fair_cycles.h"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "explorer/threads.h"
#include "properties/liveness/acceptance.h"
#include "properties/liveness/components.h"
#include "properties/liveness/fairness.h"
#include "properties/liveness/lasso.h"

namespace weft::properties {
namespace {

/// Finds the sets of states in which a fair run can stay for ever and refute an acceptance condition.
///
/// A run can go round all of a strongly connected component. That is fair unless some fair step is enabled and never
/// taken there. If it is weakly fair and always enabled, no part of the component will do either; if strongly fair, a
/// part may do that avoids the states where it is enabled.
class FairComponents {
 public:
  FairComponents(const ExploredGraph& explored, explorer::Stepper& stepper, Acceptance acceptance)
      : explored_(explored),
        obligation_(explored, stepper),
        acceptance_(acceptance),
        goal_(explored.labels.bit(acceptance.property, acceptance.goal())),
        components_(explored.graph, explored.budget, explored.control),
        numbers_(explorer::Budgeted<std::uint32_t>(explored.budget)),
        to_refine_(explorer::Budgeted<Vertex>(explored.budget)) {}

  /// Returns for each state the number of its set, or zero. The result is empty if there is no such set.
  BudgetedVector<std::uint32_t> find() {
    const explorer::Graph& graph = explored_.graph;
    for (Vertex state = 0; state < graph.id_bound(); ++state) {
      if (graph.contains(state) && acceptance_.may_stay(has_goal(state))) components_.admit(state);
    }
    const auto examine = [&](std::span<const Vertex> component) { this->examine(component); };
    if (acceptance_.kind == Acceptance::Kind::LeadsTo) {
      const std::size_t premise = explored_.labels.bit(acceptance_.property, acceptance_.premise());
      // From the far end, where searches are short and stay in the cache.
      for (auto state = static_cast<Vertex>(graph.id_bound()); state-- > 0;) {
        if (graph.contains(state) && explored_.labels.has(state, premise)) components_.search(state, examine);
      }
    } else {
      for (const Vertex state : initial_states(explored_)) components_.search(state, examine);
    }
    // No cycle runs through two components, so what is left of all of them can be searched at once.
    while (!to_refine_.empty()) {
      const BudgetedVector<Vertex> rest = std::exchange(to_refine_, BudgetedVector<Vertex>(to_refine_.get_allocator()));
      for (const Vertex state : rest) components_.admit(state);
      for (const Vertex state : rest) components_.search(state, examine);
    }
    return std::move(numbers_);
  }

 private:
  struct Count {
    std::size_t enabled_in = 0;  ///< the number of states in which it is enabled
    Vertex last_state = explorer::Graph::nowhere;
    bool is_counted = false;
    bool taken = false;
    bool strong = false;
  };

  bool has_goal(Vertex state) const { return explored_.labels.has(state, goal_); }

  /// Spinning threads leave a state at rest, but still take their turns.
  bool may_stay_in(Vertex state) {
    return explored_.graph.at_rest(state) && std::ranges::none_of(explored_.graph.arcs(state), [&](auto arc) {
             return obligation_(state, arc).is_owed();
           });
  }

  void examine(std::span<const Vertex> component) {
    if (std::ranges::all_of(component, [&](Vertex state) { return has_goal(state); })) return;
    if (component.size() == 1) {
      if (may_stay_in(component.front())) accept(component);
      return;
    }
    count(component);
    bool is_unfair = false;
    bool refine = false;
    for (const std::uint32_t id : counted_) {
      const Count& count_of = counts_[id];
      is_unfair = is_unfair || (!count_of.taken && count_of.enabled_in == component.size());
      refine = refine || (!count_of.taken && count_of.strong);
    }
    if (!is_unfair && !refine) accept(component);
    if (is_unfair || !refine) return;
    std::ranges::copy_if(component, std::back_inserter(to_refine_), [&](Vertex state) {
      return std::ranges::none_of(explored_.graph.arcs(state), [&](auto arc) {
        const explorer::Obligation owed = obligation_(state, arc);
        return owed.strength == Strength::Strong && !counts_[owed.id].taken;
      });
    });
  }

  void count(std::span<const Vertex> component) {
    for (const std::uint32_t id : counted_) counts_[id] = {};
    counted_.clear();
    for (const Vertex state : component) {
      for (const auto arc : explored_.graph.arcs(state)) {
        const explorer::Obligation owed = obligation_(state, arc);
        if (owed.strength == Strength::None) continue;
        if (owed.id >= counts_.size()) counts_.resize(owed.id + 1);
        Count& count_of = counts_[owed.id];
        if (!std::exchange(count_of.is_counted, true)) counted_.push_back(owed.id);
        count_of.taken = count_of.taken || components_.in_component(arc.to);
        if (!owed.is_owed()) continue;
        if (std::exchange(count_of.last_state, state) != state) ++count_of.enabled_in;
        count_of.strong = count_of.strong || owed.strength == Strength::Strong;
      }
    }
  }

  void accept(std::span<const Vertex> component) {
    numbers_.resize(explored_.graph.id_bound());
    for (const Vertex state : component) numbers_[state] = component.front() + 1;
  }

  const ExploredGraph& explored_;
  ArcObligations obligation_;
  Acceptance acceptance_;
  std::size_t goal_;
  Components components_;
  BudgetedVector<std::uint32_t> numbers_;
  BudgetedVector<Vertex> to_refine_;
  std::vector<Count> counts_;  ///< a count for each fairness constraint
  std::vector<std::uint32_t> counted_;
};

}  // namespace

std::optional<Candidate> find_fair_cycle(const ExploredGraph& explored, std::size_t index,
                                         const lts::Property& property) {
  const std::uint32_t conditions = property.instances / 2;
  if (explored.search.levels() == 0) return std::nullopt;
  std::vector<std::optional<Candidate>> found(std::min<std::size_t>(explored.search.threads(), conditions));
  std::atomic<std::uint32_t> next = 0;
  explorer::on_each_thread(found.size(), [&](std::size_t thread) {
    explorer::Stepper& stepper = explored.search.stepper(thread);
    for (Acceptance acceptance{property.kind, index, next++}; acceptance.index < conditions;
         acceptance.index = next++) {
      const BudgetedVector<std::uint32_t> sets = FairComponents(explored, stepper, acceptance).find();
      if (sets.empty()) continue;
      explored.found({.kind = Candidate::Kind::FairCycle, .entry = index, .instance = acceptance.index});
      if (explored.control.stopped()) continue;
      Lasso lasso = shortest_lasso(explored, stepper, acceptance, sets);
      keep_first(found[thread], {.kind = Candidate::Kind::FairCycle,
                                 .entry = index,
                                 .depth = lasso.loop,
                                 .instance = acceptance.index,
                                 .lasso = std::move(lasso)});
    }
  });
  std::optional<Candidate> first;
  for (std::optional<Candidate>& each : found) {
    if (each) keep_first(first, std::move(*each));
  }
  return first;
}

}  // namespace weft::properties
