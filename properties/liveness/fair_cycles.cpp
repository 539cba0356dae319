#include "properties/liveness/fair_cycles.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "properties/liveness/acceptance.h"
#include "properties/liveness/arc_obligations.h"
#include "properties/liveness/components.h"
#include "properties/liveness/lasso.h"

namespace weft::properties {
namespace {

using Strength = explorer::Obligation::Strength;

/// Finds the sets of states in which a fair run can stay for ever and refute a claim.
///
/// A run can go round all of a strongly connected component. That is fair unless some step is owed and never taken
/// there. If it is owed weakly and always enabled, no part of the component will do either; if strongly, a part may do
/// that avoids the states where it is enabled.
class FairComponents {
 public:
  FairComponents(const Explored& explored, explorer::Stepper& stepper, Claim claim)
      : explored_(explored),
        obligation_(explored, stepper),
        claim_(claim),
        goal_(explored.labels.bit(claim.property, claim.goal())),
        components_(explored.graph, explored.budget, explored.control),
        numbers_(explorer::Budgeted<std::uint32_t>(explored.budget)),
        to_refine_(explorer::Budgeted<Vertex>(explored.budget)) {}

  /// For each state the number of its set, or zero; empty if there is no such set.
  BudgetedVector<std::uint32_t> find() {
    const explorer::Graph& graph = explored_.graph;
    for (Vertex state = 0; state < graph.id_bound(); ++state) {
      if (graph.contains(state) && claim_.may_stay(has_goal(state))) components_.admit(state);
    }
    const auto examine = [&](std::span<const Vertex> component) { this->examine(component); };
    if (claim_.kind == Claim::Kind::LeadsTo) {
      const std::size_t premise = explored_.labels.bit(claim_.property, claim_.premise());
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
  struct Tally {
    std::size_t enabled_in = 0;  ///< states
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
    bool hopeless = false;
    bool refine = false;
    for (const std::uint32_t id : counted_) {
      const Tally& tally = tallies_[id];
      hopeless = hopeless || (!tally.taken && tally.enabled_in == component.size());
      refine = refine || (!tally.taken && tally.strong);
    }
    if (!hopeless && !refine) accept(component);
    if (hopeless || !refine) return;
    std::ranges::copy_if(component, std::back_inserter(to_refine_), [&](Vertex state) {
      return std::ranges::none_of(explored_.graph.arcs(state), [&](auto arc) {
        const explorer::Obligation owed = obligation_(state, arc);
        return owed.strength == Strength::Strong && !tallies_[owed.id].taken;
      });
    });
  }

  void count(std::span<const Vertex> component) {
    for (const std::uint32_t id : counted_) tallies_[id] = {};
    counted_.clear();
    for (const Vertex state : component) {
      for (const auto arc : explored_.graph.arcs(state)) {
        const explorer::Obligation owed = obligation_(state, arc);
        if (owed.strength == Strength::None) continue;
        if (owed.id >= tallies_.size()) tallies_.resize(owed.id + 1);
        Tally& tally = tallies_[owed.id];
        if (!std::exchange(tally.is_counted, true)) counted_.push_back(owed.id);
        tally.taken = tally.taken || components_.in_component(arc.to);
        if (!owed.is_owed()) continue;
        if (std::exchange(tally.last_state, state) != state) ++tally.enabled_in;
        tally.strong = tally.strong || owed.strength == Strength::Strong;
      }
    }
  }

  void accept(std::span<const Vertex> component) {
    numbers_.resize(explored_.graph.id_bound());
    for (const Vertex state : component) numbers_[state] = component.front() + 1;
  }

  const Explored& explored_;
  ArcObligations obligation_;
  Claim claim_;
  std::size_t goal_;
  Components components_;
  BudgetedVector<std::uint32_t> numbers_;
  BudgetedVector<Vertex> to_refine_;
  std::vector<Tally> tallies_;  ///< by obligation
  std::vector<std::uint32_t> counted_;
};

}  // namespace

std::optional<Finding> find_starvation(const Explored& explored, std::size_t index,
                                       const explorer::Property& property) {
  const std::uint32_t claims = property.instances / 2;
  if (explored.search.levels() == 0) return std::nullopt;
  std::vector<std::optional<Finding>> found(std::min<std::size_t>(explored.search.threads(), claims));
  std::atomic<std::uint32_t> next = 0;
  tbb::parallel_for(std::size_t{0}, found.size(), [&](std::size_t thread) {
    explorer::Stepper& stepper = explored.search.stepper(thread);
    for (Claim claim{property.kind, index, next++}; claim.index < claims; claim.index = next++) {
      const BudgetedVector<std::uint32_t> sets = FairComponents(explored, stepper, claim).find();
      if (sets.empty()) continue;
      explored.found({.kind = Finding::Kind::Starvation, .subject = index, .instance = claim.index});
      if (explored.control.stopped()) continue;
      Lasso lasso = shortest_lasso(explored, stepper, claim, sets);
      keep_first(found[thread], {.kind = Finding::Kind::Starvation,
                                 .subject = index,
                                 .depth = lasso.loop,
                                 .instance = claim.index,
                                 .lasso = std::move(lasso)});
    }
  });
  std::optional<Finding> first;
  for (std::optional<Finding>& each : found) {
    if (each) keep_first(first, std::move(*each));
  }
  return first;
}

}  // namespace weft::properties
