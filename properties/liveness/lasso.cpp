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
  const Stem stem = shortest_stem(graph, automaton, reader, runs);
  RealRun run(graph, stem.arcs.front().to);
  for (const Arc arc : std::span(stem.arcs).subspan(1)) run.follow(arc);
  if (runs.has_bad_prefix) return std::move(run.lasso());
  run.lasso().loop = stem.arcs.size() - 1;
  const Vertex end = stem.arcs.back().to;
  if (!graph.may_rest_in(end) || !reader.moves(stem.state, end).accepts_rest) {
    for (const Arc arc : loop_after(stem, runs)) run.follow(arc);
  }
  return std::move(run.lasso());
}

}  // namespace weft::properties
