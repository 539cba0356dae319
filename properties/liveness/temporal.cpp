#include "properties/liveness/temporal.h"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <functional>
#include <numeric>
#include <utility>

#include "properties/liveness/conditions.h"
#include "properties/liveness/fair_components.h"
#include "properties/liveness/lasso.h"
#include "properties/liveness/pruning.h"
#include "properties/liveness/tarjan.h"
#include "properties/liveness/vacuity.h"

namespace weft::properties {
namespace {

/// The states of an automaton in which an accepted run may stay.
struct RecurringStates {
  bool is_open(Automaton::State state) const { return open[state]; }
  void prefetch(Automaton::State /*state*/) const {}
  template <class Action>
  void for_each_successor(Automaton::State state, const Action& action) const {
    std::ranges::for_each(automaton.successors(state), action);
  }

  const Automaton& automaton;
  std::vector<bool> open;
};

std::vector<Product> products_of(const FairGraph& graph, const Automaton& automaton,
                                 std::deque<AutomatonReader>& readers) {
  RecurringStates recurring{automaton};
  for (Automaton::State state = 0; state < automaton.size(); ++state)
    recurring.open.push_back(state == Automaton::satisfied ? graph.has_actions() : automaton.may_recur(state));
  std::vector<Product> products;
  Tarjan tarjan(graph.explored(), automaton.size());
  for (Automaton::State root = 0; root < automaton.size(); ++root) {
    tarjan.search(recurring, root, [&](std::span<const Automaton::State> component, bool has_cycle) {
      std::vector<Automaton::State> states(component.begin(), component.end());
      std::ranges::sort(states);
      for (const Automaton::State state : states) recurring.open[state] = false;
      if (has_cycle) products.emplace_back(graph, readers, std::move(states));
    });
  }
  return products;
}

/// Returns the nodes of the product that are `wanted` and can go on, ascending.
template <class Wanted>
BudgetedVector<Product::Node> nodes_of(const Product& product, const Team& team, const Wanted& is_wanted) {
  const ExploredGraph& explored = product.graph().explored();
  BudgetedVector<std::uint8_t> marks = explored.make_vector<std::uint8_t>(product.size());
  team.for_each(explored.graph.id_bound(), [&](std::size_t thread, std::size_t id) {
    const auto vertex = static_cast<Vertex>(id);
    for (const Automaton::State state : product.states()) {
      if (is_wanted(vertex, state) && product.goes_on(thread, product.node(vertex, state)))
        marks[product.node(vertex, state)] = 1;
    }
  });
  BudgetedVector<Product::Node> nodes = explored.make_vector<Product::Node>();
  nodes.reserve(std::ranges::count(marks, 1));
  for (Product::Node node = 0; node < marks.size(); ++node) {
    if (marks[node] != 0) nodes.push_back(node);
  }
  return nodes;
}

bool may_rest_somewhere(const FairGraph& graph) {
  for (const lts::Segment batch : graph.batches()) {
    for (auto vertex = static_cast<Vertex>(batch.begin); vertex < batch.end; ++vertex) {
      if (graph.may_rest_in(vertex)) return true;
    }
  }
  return false;
}

std::size_t count_nodes(std::span<const lts::Word> bits) {
  std::size_t nodes = 0;
  for (const lts::Word word : bits) nodes += std::popcount(word);
  return nodes;
}

}  // namespace

TemporalCheck::TemporalCheck(const ExploredGraph& explored, std::size_t actions,
                             std::vector<lts::ActionCondition> fairness)
    : explored_(explored), graph_(explored, actions), fairness_(std::move(fairness)) {
  if (fairness_.empty() || graph_.states() == 0 || explored.control.stopped()) return;
  graph_.assume(fairness_);
  if (may_rest_somewhere(graph_)) return;
  find_fair_vertices();
  lacks_fair_runs_ = is_on_fair_cycle_ && std::ranges::count(*is_on_fair_cycle_, 1) == 0 && !explored.control.stopped();
}

TemporalCheck::Result TemporalCheck::check(std::size_t index, const lts::Property& property, std::vector<bool> met) {
  // A row of bits for each vertex has a few for each formula that is checked at the same time.
  constexpr std::size_t most_formulas = 1024;
  const Terms terms(*property.formulas);
  if (const explorer::Renamer* const renamer = graph_.renamer(0))
    add_renamed_atoms(met, static_cast<lts::PropertyId>(index), *renamer);
  if (lacks_fair_runs_) return {};
  conditions_ = property.conditions;
  graph_.assume(conditions_);
  Result result;
  std::optional<Lasso> best;
  const auto rank = [](const Lasso& lasso) {
    return std::pair(lasso.loop.has_value(), lasso.loop.value_or(lasso.steps.size()));
  };
  for (std::span<const Terms::Id> rest = terms.negations(); !rest.empty() && !explored_.control.stopped();) {
    const std::size_t count = std::min(rest.size(), most_formulas);
    Automaton automaton(terms, rest.first(count), property.name, explored_.budget);
    rest = rest.subspan(count);
    std::optional<Lasso> lasso;
    try {
      lasso = accepted_run(index, property, automaton);
    } catch (const explorer::LimitReached&) {  // NOLINT(bugprone-empty-catch): the Control tells of it
    }
    // A language with actions has its own word on runs that were cut: they do not count.
    if (!graph_.has_actions()) result.untested += count_untested(automaton, met);
    if (lasso && (!best || rank(*lasso) < rank(*best))) best = std::move(lasso);
  }
  if (best)
    result.violation = Candidate{
        .kind = Candidate::Kind::FairCycle, .entry = index, .depth = rank(*best).second, .lasso = std::move(*best)};
  return result;
}

std::optional<Lasso> TemporalCheck::accepted_run(std::size_t index, const lts::Property& property,
                                                 Automaton& automaton) {
  std::deque<AutomatonReader> readers;
  for (std::size_t thread = 0; thread < explored_.search.threads(); ++thread)
    readers.emplace_back(graph_, automaton, index, property.instances, thread);
  const auto make_known = [&] { explored_.found({.kind = Candidate::Kind::FairCycle, .entry = index}); };
  const ReachablePairs reachable = reachable_pairs(graph_, automaton, readers);
  const bool ends = reachable.has_bad_prefix || !reachable.accepted_at_rest.empty();
  if (ends) make_known();
  explored_.poll();

  AcceptedRuns runs{.reachable = reachable, .has_bad_prefix = reachable.has_bad_prefix};
  std::optional<PairSet> on_fair_cycles;
  if (!reachable.has_bad_prefix) {
    runs.on_fair_cycles = &on_fair_cycles.emplace(graph_, automaton.size());
    runs.products = search_products(products_of(graph_, automaton, readers), reachable.pairs, *on_fair_cycles);
  }
  if (!runs.products.empty()) make_known();
  if (!ends && runs.products.empty()) return std::nullopt;
  if (graph_.has_actions() && is_refuted_by_prefixes(property)) {
    const auto is_satisfied = [](const Product& product) { return product.has(Automaton::satisfied); };
    runs.has_bad_prefix =
        reachable.accepted_at_rest.contains(Automaton::satisfied) || std::ranges::any_of(runs.products, is_satisfied);
  }
  return shortest_lasso(graph_, automaton, readers.front(), runs);
}

BudgetedVector<lts::Word> TemporalCheck::candidate_vertices(std::span<const Product> products,
                                                            const PairSet& reachable) {
  std::vector<lts::Word> bit_of(reachable.capacity());
  for (std::size_t i = 0; i < products.size(); ++i) {
    for (const Automaton::State state : products[i].states()) bit_of[state] = lts::Word{1} << i;
  }
  BudgetedVector<lts::Word> bits = explored_.make_vector<lts::Word>(graph_.id_bound());
  Team(explored_, 0, explored_.search.threads()).for_each(bits.size(), [&](std::size_t /*thread*/, std::size_t vertex) {
    lts::Word own = 0;
    for_each_bit(reachable.row(static_cast<Vertex>(vertex)), [&](Automaton::State state) { own |= bit_of[state]; });
    bits[vertex] = own;
  });
  // Each of these costs about as much as to search the whole graph once.
  const auto is_much_left = [&](std::size_t graphs) {
    const std::size_t nodes = count_nodes(bits);
    return nodes > 0 && earlier_nodes_ + nodes > graphs * graph_.states();
  };
  if (is_much_left(1) && (summary_ || StepSummary::is_cheap(graph_)))
    prune_unfair_states(graph_, summary_ ? *summary_ : summary_.emplace(graph_, explored_.variables()), bits);
  if (!is_on_fair_cycle_ && is_much_left(3)) find_fair_vertices();
  for (std::size_t vertex = 0; is_on_fair_cycle_ && vertex < bits.size(); ++vertex) {
    if ((*is_on_fair_cycle_)[vertex] == 0) bits[vertex] = 0;
  }
  // One formula over actions may be many small properties, which together are worth the same.
  if (graph_.has_actions()) earlier_nodes_ += count_nodes(bits);
  return bits;
}

std::vector<Product> TemporalCheck::search_products(std::vector<Product> products, const PairSet& reachable,
                                                    PairSet& found) {
  const Team all(explored_, 0, explored_.search.threads());
  std::vector<std::uint8_t> has_some(products.size());
  for (std::size_t first = 0; first < products.size(); first += lts::word_bits) {
    const auto group = std::span(products).subspan(first, std::min(lts::word_bits, products.size() - first));
    const BudgetedVector<lts::Word> candidates = candidate_vertices(group, reachable);
    std::vector<std::size_t> open;
    for_each_bit(std::array{std::reduce(candidates.begin(), candidates.end(), lts::Word{0}, std::bit_or{})},
                 [&](std::size_t which) { open.push_back(which); });
    const auto search = [&](std::size_t which, const Team& team) {
      const Product& product = group[which];
      const auto is_wanted = [&](Vertex vertex, Automaton::State state) {
        return ((candidates[vertex] >> which) & 1U) != 0 && reachable.contains(vertex, state);
      };
      find_fair_components(product, team, nodes_of(product, team, is_wanted),
                           [&](std::span<const Product::Node> component) {
                             store_shared(has_some[first + which], 1);
                             for (const Product::Node node : component)
                               found.add(product.vertex(node), product.state(node));
                           });
    };
    if (2 * open.size() > all.size()) {
      all.for_each(
          open.size(), [&](std::size_t thread, std::size_t i) { search(open[i], Team(explored_, thread, 1)); }, 1);
    } else {
      for (const std::size_t which : open) search(which, all);
    }
  }
  std::vector<Product> with_some;
  for (std::size_t which = 0; which < products.size(); ++which) {
    if (has_some[which] != 0) with_some.push_back(std::move(products[which]));
  }
  return with_some;
}

void TemporalCheck::find_fair_vertices() {
  graph_.assume(fairness_);
  const Product alone(graph_);
  const Team all(explored_, 0, explored_.search.threads());
  BudgetedVector<std::uint8_t> marks = explored_.make_vector<std::uint8_t>(graph_.id_bound());
  const auto is_stored = [&](Vertex vertex, Automaton::State /*state*/) { return explored_.graph.contains(vertex); };
  find_fair_components(alone, all, nodes_of(alone, all, is_stored), [&](std::span<const Vertex> component) {
    for (const Vertex vertex : component) marks[vertex] = 1;
  });
  is_on_fair_cycle_ = std::move(marks);
  graph_.assume(conditions_);
}

}  // namespace weft::properties
