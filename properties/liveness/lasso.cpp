#include "properties/liveness/lasso.h"

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <utility>

#include "properties/liveness/fairness.h"

namespace weft::properties {
namespace {

using Arc = explorer::Graph::Arc;
using Path = std::vector<Arc>;

/// Searches go by the order of the arcs and never by ids, so the lasso does not depend on the threads.
class LassoBuilder {
 public:
  LassoBuilder(const ExploredGraph& explored, explorer::Stepper& stepper, Acceptance acceptance,
               std::span<const std::uint32_t> sets)
      : explored_(explored),
        obligation_(explored, stepper),
        acceptance_(acceptance),
        sets_(sets),
        queue_(explorer::Budgeted<Visit>(explored.budget)) {}

  Lasso build() {
    Path path = stem();
    Lasso lasso{.loop = path.size() - 1};
    const Path cycle = loop(path.back().to);
    path.insert(path.end(), cycle.begin(), cycle.end());
    for (const Arc arc : path) {
      if (!lasso.states.empty()) lasso.steps.push_back(arc.step);
      lasso.states.push_back(explored_.search.copy(arc.to));
    }
    return lasso;
  }

 private:
  struct Visit {
    Arc arc;
    std::size_t previous;  ///< its own position, if it is a start
    bool waits;
  };

  bool has(Vertex state, std::uint32_t instance) const {
    return explored_.labels.has(state, explored_.labels.bit(acceptance_.property, instance));
  }

  Path path_to(std::size_t visit) const {
    Path path{queue_[visit].arc};
    for (; queue_[visit].previous != visit; visit = queue_[visit].previous)
      path.push_back(queue_[queue_[visit].previous].arc);
    std::ranges::reverse(path);
    return path;
  }

  /// Returns the stem of the lasso. Its first arc only names an initial state.
  Path stem() {
    std::vector<bool> seen(2 * sets_.size());
    const auto reach = [&](Arc arc, std::size_t previous, bool waited, bool is_first) {
      const bool waits =
          acceptance_.waits(waited, is_first, has(arc.to, acceptance_.premise()), has(arc.to, acceptance_.goal()));
      auto known = seen[(2 * std::size_t{arc.to}) + (waits ? 1 : 0)];
      if (!known) queue_.push_back({arc, previous, waits});
      known = true;
    };
    for (const Vertex state : initial_states(explored_)) reach({state, {}}, queue_.size(), false, true);
    for (std::size_t at = 0; at < queue_.size(); ++at) {
      const Visit visit = queue_[at];
      if (visit.waits && sets_[visit.arc.to] != 0) return path_to(at);
      for (const Arc arc : explored_.graph.arcs(visit.arc.to)) {
        if (arc.to != explorer::Graph::nowhere) reach(arc, at, visit.waits, false);
      }
    }
    throw std::logic_error("a fair cycle cannot be reached");
  }

  /// Returns the shortest path within the set of `start` whose last arc is `wanted`.
  Path nearest(Vertex start, const std::function<bool(Vertex, Arc)>& wanted) {
    std::vector<bool> seen(sets_.size());
    queue_.assign(1, {{start, {}}, 0, false});
    for (std::size_t at = 0; at < queue_.size(); ++at) {
      const Vertex from = queue_[at].arc.to;
      for (const Arc arc : explored_.graph.arcs(from)) {
        if (arc.to == explorer::Graph::nowhere || sets_[arc.to] != sets_[start]) continue;
        if (wanted(from, arc)) {
          Path path = path_to(at);
          path.erase(path.begin());
          path.push_back(arc);
          return path;
        }
        if (!seen[arc.to]) queue_.push_back({arc, at, false});
        seen[arc.to] = true;
      }
    }
    throw std::logic_error("a fair component has no fair cycle");
  }

  LoopState turn(Vertex state) {
    LoopState result;
    for (const Arc arc : explored_.graph.arcs(state)) {
      if (const auto owed = obligation_(state, arc); owed.is_owed()) result.enabled.push_back({owed, arc.step});
    }
    return result;
  }

  /// Extends the loop to meet one fairness constraint after another, until the shortest way home leaves none unmet.
  Path loop(Vertex home) {
    Path out;
    if (has(home, acceptance_.goal()))
      out = nearest(home, [&](Vertex /*from*/, Arc arc) { return !has(arc.to, acceptance_.goal()); });
    while (true) {
      const Vertex far = out.empty() ? home : out.back().to;
      Path cycle = out;
      if (far != home)
        std::ranges::copy(nearest(far, [&](Vertex /*from*/, Arc arc) { return arc.to == home; }),
                          std::back_inserter(cycle));
      std::vector<LoopState> turns{turn(home)};
      for (std::size_t i = 0; i < cycle.size(); ++i) {
        turns.back().taken = obligation_(i == 0 ? home : cycle[i - 1].to, cycle[i]);
        turns.push_back(turn(cycle[i].to));
      }
      const std::vector<IgnoredStep> ignored = ignored_steps(turns);
      const auto unmet = std::ranges::find_if(ignored, [](const IgnoredStep& each) { return !each.excuse; });
      if (unmet == ignored.end()) return cycle;
      const explorer::Obligation constraint = unmet->step.obligation;
      const auto meets = [&](Vertex from, Arc arc) {
        const explorer::Obligation owed = obligation_(from, arc);
        return (owed.strength != Strength::None && owed.id == constraint.id) ||
               (constraint.strength == Strength::Weak && !turn(arc.to).enables(constraint.id));
      };
      std::ranges::copy(nearest(far, meets), std::back_inserter(out));
    }
  }

  const ExploredGraph& explored_;
  ArcObligations obligation_;
  Acceptance acceptance_;
  std::span<const std::uint32_t> sets_;
  BudgetedVector<Visit> queue_;
};

}  // namespace

std::vector<Vertex> initial_states(const ExploredGraph& explored) {
  std::vector<Vertex> states;
  for (const lts::Segment batch : explored.search.level(0)) {
    for (lts::StateId id = batch.begin; id < batch.end; ++id) states.push_back(static_cast<Vertex>(id));
  }
  std::ranges::sort(states, lts::precedes, [&](Vertex state) { return explored.search.copy(state); });
  return states;
}

Lasso shortest_lasso(const ExploredGraph& explored, explorer::Stepper& stepper, Acceptance acceptance,
                     std::span<const std::uint32_t> sets) {
  return LassoBuilder(explored, stepper, acceptance, sets).build();
}

}  // namespace weft::properties
