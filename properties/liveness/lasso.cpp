#include "properties/liveness/lasso.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <utility>

#include "properties/liveness/components.h"
#include "properties/liveness/fair_loop.h"

namespace weft::properties {
namespace {

/// A path from an initial state, which its first arc only names, and the state that the automaton is in at its end.
struct Stem {
  std::vector<Arc> arcs;
  Automaton::State state = 0;
};

/// Returns, for each state of the automaton, whether it can still come to where an accepted run ends.
std::vector<bool> useful_states(const Automaton& automaton, const AcceptedRuns& runs) {
  if (runs.reachable.has_bad_prefix) return automaton.states_leading_to({Automaton::satisfied});
  std::vector<Automaton::State> ends(runs.reachable.accepted_at_rest.begin(), runs.reachable.accepted_at_rest.end());
  for (const Product& product : runs.products) std::ranges::copy(product.states(), std::back_inserter(ends));
  return automaton.states_leading_to(std::move(ends));
}

class StemSearch {
 public:
  StemSearch(const FairGraph& graph, const Automaton& automaton, AutomatonReader& reader, const AcceptedRuns& runs)
      : graph_(graph),
        reader_(reader),
        runs_(runs),
        is_useful_(useful_states(automaton, runs)),
        seen_(graph, automaton.size()),
        queue_(graph.explored().make_vector<Visit>()) {
    for (const Automaton::State state : automaton.initial_states()) {
      for (const Vertex vertex : graph.initial_states()) reach({{vertex, 0}, state, no_visit});
    }
  }

  Stem run() {
    for (std::size_t at = 0; !end_ && at < queue_.size(); ++at) {
      graph_.explored().poll();
      const Visit from = queue_[at];
      for (const Arc arc : graph_.arcs(from.arc.to)) {
        if (arc.to == explorer::Graph::nowhere) continue;
        for (const Automaton::Move& move : reader_.moves(from.state, from.arc.to).all) {
          if (is_useful_[move.to]) reach({arc, reader_.along(arc, move.to), at});
        }
      }
    }
    if (!end_) throw std::logic_error("an accepted run cannot be found again");
    Stem stem{.state = queue_[*end_].state};
    for (std::size_t at = *end_; at != no_visit; at = queue_[at].previous) stem.arcs.push_back(queue_[at].arc);
    std::ranges::reverse(stem.arcs);
    return stem;
  }

 private:
  static constexpr std::size_t no_visit = ~std::size_t{0};

  struct Visit {
    Arc arc{};
    Automaton::State state = 0;
    std::size_t previous = 0;
  };

  bool is_end(Vertex vertex, Automaton::State state) {
    if (runs_.reachable.has_bad_prefix) return state == Automaton::satisfied;
    return (runs_.on_fair_cycles != nullptr && runs_.on_fair_cycles->contains(vertex, state)) ||
           (graph_.may_rest_in(vertex) && reader_.moves(state, vertex).accepts_rest);
  }

  /// Adds the visit, and what reading its vertex again leads to.
  void reach(Visit visit) {
    const Vertex vertex = visit.arc.to;
    if (end_ || !is_useful_[visit.state] || seen_.contains(vertex, visit.state)) return;
    seen_.add(vertex, visit.state);
    if (is_end(vertex, visit.state)) end_ = queue_.size();
    queue_.push_back(visit);
    for (const Automaton::Move& move : reader_.moves(visit.state, vertex).all)
      reach({visit.arc, move.to, visit.previous});
  }

  const FairGraph& graph_;
  AutomatonReader& reader_;
  const AcceptedRuns& runs_;
  std::vector<bool> is_useful_;
  PairSet seen_;
  BudgetedVector<Visit> queue_;
  std::optional<std::size_t> end_;
};

/// Returns the loop within the fair component that the stem ends in.
std::vector<Arc> loop_after(const Stem& stem, const AcceptedRuns& runs) {
  const Product& product =
      *std::ranges::find_if(runs.products, [&](const Product& each) { return each.has(stem.state); });
  const ExploredGraph& explored = product.graph().explored();
  BudgetedVector<Product::Node> nodes = explored.make_vector<Product::Node>();
  for (Vertex vertex = 0; vertex < explored.graph.id_bound(); ++vertex) {
    for (const Automaton::State state : product.states()) {
      if (runs.on_fair_cycles->contains(vertex, state)) nodes.push_back(product.node(vertex, state));
    }
  }
  // Fair components that reach each other are one, so these fall apart into the same ones again.
  const Team team(explored, 0, explored.search.threads());
  Components components(product, team);
  const Components::Partition partition = components.find(nodes);
  explored.poll();
  const Product::Node home = product.node(stem.arcs.back().to, stem.state);
  for (std::size_t number = 0; number < partition.size(); ++number) {
    if (components.contains(number, home)) return fair_loop(product, partition[number], home);
  }
  throw std::logic_error("a fair component has no cycle");
}

/// Follows stored arcs with real steps.
class RealRun {
 public:
  RealRun(const FairGraph& graph, Vertex initial)
      : graph_(graph), stepper_(graph.explored().search.stepper(0)), renamer_(stepper_.renamer()) {
    lasso_.states = {graph.explored().search.copy(initial)};
    if (renamer_ == nullptr) return;
    const lts::States starts = stepper_.start().successors;
    for (std::size_t i = 0; i < starts.size(); ++i) {
      lts::State stored = lts::copy_of(starts[i]);
      to_real_ = lts::inverse(renamer_->canonicalize(stored));
      if (stored != lasso_.states.front()) continue;
      lasso_.states = {lts::copy_of(starts[i])};
      return;
    }
    throw std::logic_error("an initial state is not found again");
  }

  void follow(Arc arc) {
    const FairGraph::Label& label = graph_.label(arc);
    lts::State to = graph_.explored().search.copy(arc.to);
    lts::StepId step = label.step;
    if (renamer_ != nullptr) {
      std::vector<std::uint32_t> turns;
      for (const explorer::Obligation each : label.obligations)
        turns.push_back(renamer_->rename_obligation(each.id, to_real_));
      to_real_ = lts::compose(lts::inverse(graph_.renaming(label.renaming)), to_real_);
      to = renamer_->rename_state(to, to_real_);
      step = step_to(to, turns);
    }
    lasso_.steps.push_back(step);
    lasso_.states.push_back(std::move(to));
  }

  Lasso& lasso() { return lasso_; }

 private:
  lts::StepId step_to(const lts::State& to, const std::vector<std::uint32_t>& turns) {
    const lts::State& from = lasso_.states.back();
    const explorer::Expansion next = stepper_.expand(lts::States(lts::StateView(from)));
    for (std::size_t i = 0; i < next.edges.size(); ++i) {
      const lts::StepId step = next.edges[i].step;
      if (std::ranges::equal(next.successors[i], to) &&
          std::ranges::is_permutation(
              turns, stepper_.obligations(from, step, to) | std::views::transform(&explorer::Obligation::id)))
        return step;
    }
    throw std::logic_error("a renamed state does not have the renamed step");
  }

  const FairGraph& graph_;
  explorer::Stepper& stepper_;
  explorer::Renamer* renamer_;
  lts::Renaming to_real_;  ///< from the names of the last stored state
  Lasso lasso_;
};

}  // namespace

Lasso shortest_lasso(const FairGraph& graph, const Automaton& automaton, AutomatonReader& reader,
                     const AcceptedRuns& runs) {
  const Stem stem = StemSearch(graph, automaton, reader, runs).run();
  RealRun run(graph, stem.arcs.front().to);
  for (const Arc arc : std::span(stem.arcs).subspan(1)) run.follow(arc);
  if (runs.reachable.has_bad_prefix) return std::move(run.lasso());
  run.lasso().loop = stem.arcs.size() - 1;
  const Vertex end = stem.arcs.back().to;
  if (!graph.may_rest_in(end) || !reader.moves(stem.state, end).accepts_rest) {
    for (const Arc arc : loop_after(stem, runs)) run.follow(arc);
  }
  return std::move(run.lasso());
}

}  // namespace weft::properties
