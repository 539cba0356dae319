#include "properties/liveness/stem.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include "properties/liveness/tarjan.h"

namespace weft::properties {
namespace {

/// Returns, for each state of the automaton, whether it can still come to where an accepted run ends.
std::vector<bool> useful_states(const Automaton& automaton, const AcceptedRuns& runs) {
  if (runs.has_bad_prefix) return automaton.states_leading_to({Automaton::satisfied});
  std::vector<Automaton::State> ends(runs.reachable.accepted_at_rest.begin(), runs.reachable.accepted_at_rest.end());
  for (const Product& product : runs.products) std::ranges::copy(product.states(), std::back_inserter(ends));
  return automaton.states_leading_to(std::move(ends));
}

/// Tells of the ends of bad prefixes whether a fair run goes on from there. All questions together take one search.
class FairFutures {
 public:
  FairFutures(const FairGraph& graph, const PairSet& on_fair_cycles)
      : graph_(graph),
        on_fair_cycles_(on_fair_cycles),
        futures_(graph.explored().make_vector<Future>(graph.id_bound())),
        tarjan_(graph.explored(), graph.id_bound()) {}

  bool has_one(Vertex start) {
    tarjan_.search(*this, start, [&](std::span<const Vertex> component, bool /*has_cycle*/) {
      bool leads_on = false;
      for (const Vertex member : component)
        for_each_successor(member, [&](Vertex next) { leads_on = leads_on || futures_[next] == Future::Fair; });
      for (const Vertex member : component) futures_[member] = leads_on ? Future::Fair : Future::None;
    });
    return futures_[start] == Future::Fair;
  }

  // These three are for Tarjan.
  bool is_open(Vertex vertex) {
    Future& future = futures_[vertex];
    if (future == Future::Unseen) {
      const bool stays = on_fair_cycles_.contains(vertex, Automaton::satisfied) || graph_.may_rest_in(vertex);
      future = stays ? Future::Fair : Future::Open;
    }
    return future == Future::Open;
  }
  void prefetch(Vertex /*vertex*/) const {}
  template <class Action>
  void for_each_successor(Vertex vertex, const Action& action) const {
    for (const Arc arc : graph_.arcs(vertex)) {
      if (arc.to != explorer::Graph::nowhere) action(arc.to);
    }
  }

 private:
  enum class Future : std::uint8_t { Unseen, Open, Fair, None };

  const FairGraph& graph_;
  const PairSet& on_fair_cycles_;
  BudgetedVector<Future> futures_;
  Tarjan tarjan_;
};

class StemSearch {
 public:
  StemSearch(const FairGraph& graph, const Automaton& automaton, AutomatonReader& reader, const AcceptedRuns& runs)
      : graph_(graph),
        explored_(graph.explored()),
        reader_(reader),
        runs_(runs),
        is_numbered_(graph.is_numbered()),
        is_useful_(useful_states(automaton, runs)),
        seen_(graph, automaton.size()),
        queue_(explored_.make_vector<Visit>()),
        ends_(explored_.make_vector<Choice>()) {
    if (runs.has_bad_prefix && graph.has_actions()) futures_.emplace(graph, *runs.on_fair_cycles);
    std::vector<Vertex> initial = graph.initial_states();
    if (!is_numbered_) std::ranges::sort(initial, [&](Vertex a, Vertex b) { return graph.precedes(a, b); });
    for (const Automaton::State state : automaton.initial_states()) {
      for (const Vertex vertex : initial) reach({{vertex, 0}, state, no_visit});
    }
  }

  Stem run() {
    for (std::size_t at = 0; at < queue_.size() && !has_enough(); ++at) {
      explored_.poll();
      if (at == levels_.back()) {
        if (!ends_.empty()) break;
        levels_.push_back(queue_.size());
      }
      const Visit from = queue_[at];
      for (const Arc arc : graph_.arcs(from.arc.to))
        for_each_state_after(from, arc, [&](Automaton::State state) { reach({arc, state, at}); });
    }
    if (ends_.empty() || is_numbered_) explored_.poll();
    if (ends_.empty()) throw std::logic_error("an accepted run cannot be found again");
    Stem stem = is_numbered_ ? least_way_back() : way_back();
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
  /// A place in the queue, and an arc by which to go on from there.
  struct Choice {
    std::size_t at = no_visit;
    Arc arc{explorer::Graph::nowhere, 0};
  };

  /// Under a Numbering it takes all ends of the first level that has any.
  bool has_enough() const { return !ends_.empty() && !is_numbered_; }

  bool is_end(Vertex vertex, Automaton::State state) {
    if (runs_.has_bad_prefix) return state == Automaton::satisfied && (!futures_ || futures_->has_one(vertex));
    return (runs_.on_fair_cycles != nullptr && runs_.on_fair_cycles->contains(vertex, state)) ||
           (graph_.may_rest_in(vertex) && reader_.moves(state, vertex).accepts_rest);
  }

  template <class Action>
  void for_each_state_after(const Visit& from, Arc arc, const Action& action) {
    if (arc.to == explorer::Graph::nowhere) return;
    for (const Automaton::Move& move : reader_.moves(from.state, from.arc.to).all) {
      if (is_useful_[move.to]) action(reader_.along(arc, move.to));
    }
  }

  /// Adds the visit, and what reading its vertex again leads to.
  void reach(Visit visit) {
    const Vertex vertex = visit.arc.to;
    if (has_enough() || !is_useful_[visit.state] || seen_.contains(vertex, visit.state)) return;
    seen_.add(vertex, visit.state);
    if (is_end(vertex, visit.state)) ends_.push_back({queue_.size()});
    queue_.push_back(visit);
    for (const Automaton::Move& move : reader_.moves(visit.state, vertex).all)
      reach({visit.arc, move.to, visit.previous});
  }

  Stem way_back() const {
    Stem stem{.state = queue_[ends_.front().at].state};
    for (std::size_t at = ends_.front().at; at != no_visit; at = queue_[at].previous)
      stem.arcs.push_back(queue_[at].arc);
    return stem;
  }

  /// The order of the queue depends on timing, but its levels do not. So this takes the least predecessor in each.
  Stem least_way_back() {
    Visit visit = queue_[least_of(ends_).at];
    Stem stem{.state = visit.state};
    for (std::size_t level = levels_.size() - 1; level-- > 0;) {
      const Choice before = least_of(ways_to(visit, level));
      stem.arcs.push_back(before.arc);
      visit = queue_[before.at];
    }
    stem.arcs.push_back(visit.arc);
    return stem;
  }

  BudgetedVector<Choice> ways_to(const Visit& goal, std::size_t level) {
    BudgetedVector<Choice> ways = explored_.make_vector<Choice>();
    for (std::size_t at = levels_[level]; at < levels_[level + 1]; ++at) {
      for (const Arc arc : graph_.arcs(queue_[at].arc.to)) {
        if (arc.to != goal.arc.to) continue;
        for_each_state_after(queue_[at], arc, [&](Automaton::State state) {
          if (comes_to(state, goal)) ways.push_back({at, arc});
        });
      }
    }
    return ways;
  }

  /// Does reading the goal's vertex any number of times lead to its state?
  bool comes_to(Automaton::State start, const Visit& goal) {
    std::vector<Automaton::State> states{start};
    for (std::size_t i = 0; i < states.size(); ++i) {
      if (states[i] == goal.state) return true;
      for (const Automaton::Move& move : reader_.moves(states[i], goal.arc.to).all) {
        if (is_useful_[move.to] && std::ranges::count(states, move.to) == 0) states.push_back(move.to);
      }
    }
    return false;
  }

  bool precedes(Choice a, Choice b) const {
    const Visit& first = queue_[a.at];
    const Visit& second = queue_[b.at];
    if (first.arc.to != second.arc.to) return graph_.precedes(first.arc.to, second.arc.to);
    if (first.state != second.state) return reader_.terms_of(first.state) < reader_.terms_of(second.state);
    return a.arc.to != explorer::Graph::nowhere && graph_.label(a.arc).step < graph_.label(b.arc).step;
  }

  /// There may be millions, and each comparison is costly, so all threads take part.
  Choice least_of(const BudgetedVector<Choice>& choices) const {
    if (choices.empty()) throw std::logic_error("a pair has no predecessor in the level before it");
    std::vector<Choice> least(explored_.search.threads(), choices.front());
    Team(explored_, 0, least.size()).for_each(choices.size(), [&](std::size_t thread, std::size_t i) {
      if (precedes(choices[i], least[thread])) least[thread] = choices[i];
    });
    explored_.poll();
    return std::ranges::min(least, [&](Choice a, Choice b) { return precedes(a, b); });
  }

  const FairGraph& graph_;
  const ExploredGraph& explored_;
  AutomatonReader& reader_;
  const AcceptedRuns& runs_;
  bool is_numbered_;
  std::vector<bool> is_useful_;
  std::optional<FairFutures> futures_;  ///< unset if any bad prefix will do
  PairSet seen_;
  BudgetedVector<Visit> queue_;
  std::vector<std::size_t> levels_{0};  ///< where each begins in the queue
  BudgetedVector<Choice> ends_;
};

}  // namespace

Stem shortest_stem(const FairGraph& graph, const Automaton& automaton, AutomatonReader& reader,
                   const AcceptedRuns& runs) {
  return StemSearch(graph, automaton, reader, runs).run();
}

}  // namespace weft::properties
