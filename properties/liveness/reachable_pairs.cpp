#include "properties/liveness/reachable_pairs.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

namespace weft::properties {
namespace {

class PairSearch {
 public:
  PairSearch(const FairGraph& graph, std::deque<AutomatonReader>& readers, std::size_t capacity)
      : graph_(graph),
        readers_(readers),
        pairs_(graph, capacity),
        is_queued_(graph.explored().make_vector<std::uint8_t>(graph.id_bound())),
        scratch_(readers.size(), Scratch(pairs_.capacity() / lts::word_bits)) {}

  /// Returns nothing if the automaton has outgrown the rows.
  std::optional<ReachablePairs> run(std::span<const Automaton::State> initial) && {
    BudgetedVector<Vertex> frontier = graph_.explored().make_vector<Vertex>();
    for (const Vertex vertex : graph_.initial_states()) {
      for (const Automaton::State state : initial) pairs_.add(vertex, state);
      frontier.push_back(vertex);
    }
    Team(graph_.explored(), 0, readers_.size())
        .spread(std::move(frontier), [&](std::size_t thread, Vertex vertex, BudgetedVector<Vertex>& found) {
          if (!is_too_narrow_) visit(readers_[thread], scratch_[thread], vertex, found);
        });
    if (is_too_narrow_) return std::nullopt;
    ReachablePairs result{std::move(pairs_)};
    for (Scratch& each : scratch_) {
      result.accepted_at_rest.merge(each.accepted_at_rest);
      result.has_bad_prefix = result.has_bad_prefix || each.has_bad_prefix;
    }
    return result;
  }

 private:
  using Row = std::span<lts::Word>;

  struct alignas(64) Scratch {
    /// The padding keeps the rows of different threads off one cache line.
    explicit Scratch(std::size_t row) : words(row), rows((3 * row) + 16) {}
    Row row(std::size_t which) { return {rows.data() + 8 + (which * words), words}; }

    std::size_t words;
    std::vector<lts::Word> rows;
    std::vector<Automaton::State> states;
    std::set<Automaton::State> accepted_at_rest;
    bool has_bad_prefix = false;
  };

  static void list(Row row, std::vector<Automaton::State>& states) {
    states.clear();
    for (std::size_t i = 0; i < row.size(); ++i) {
      for (lts::Word rest = row[i]; rest != 0; rest &= rest - 1)
        states.push_back(static_cast<Automaton::State>((i * lts::word_bits) + std::countr_zero(rest)));
    }
  }

  /// Returns true if it was not there.
  bool insert(Row row, Automaton::State state) {
    if (state >= pairs_.capacity()) {
      is_too_narrow_ = true;
      return false;
    }
    lts::Word& word = row[state / lts::word_bits];
    const lts::Word bit = lts::Word{1} << (state % lts::word_bits);
    return (std::exchange(word, word | bit) & bit) == 0;
  }

  /// Returns true if the vertex has gained a state.
  bool merge(Row states, Vertex vertex) {
    bool has_grown = false;
    const Row row = pairs_.row(vertex);
    for (std::size_t i = 0; i < row.size(); ++i) {
      if ((states[i] & ~load_shared(row[i])) == 0) continue;
      std::atomic_ref(row[i]).fetch_or(states[i]);
      has_grown = true;
    }
    return has_grown;
  }

  void visit(AutomatonReader& reader, Scratch& own, Vertex vertex, BudgetedVector<Vertex>& found) {
    // Whoever adds to the row after it is read here finds the vertex not queued.
    std::atomic_ref(is_queued_[vertex]).store(0);
    const Row here = own.row(0);
    const Row next = own.row(1);
    std::ranges::transform(pairs_.row(vertex), here.begin(),
                           [](lts::Word& word) { return std::atomic_ref(word).load(); });
    read(reader, own, vertex, here, next);
    merge(here, vertex);
    if (graph_.has_renamings()) list(next, own.states);
    for (const Arc arc : graph_.arcs(vertex)) {
      if (arc.to == explorer::Graph::nowhere) continue;
      Row there = next;
      if (graph_.has_renamings() && graph_.label(arc).renaming != 0) {
        std::ranges::fill(there = own.row(2), 0);
        for (const Automaton::State state : own.states) insert(there, reader.along(arc, state));
      }
      if (merge(there, arc.to) && std::atomic_ref(is_queued_[arc.to]).exchange(1) == 0) found.push_back(arc.to);
    }
  }

  /// Finds the states that reading the vertex once or more leads to, and adds them to those `here`.
  void read(AutomatonReader& reader, Scratch& own, Vertex vertex, Row here, Row next) {
    const bool may_rest = graph_.may_rest_in(vertex);
    std::ranges::fill(next, 0);
    list(here, own.states);
    while (!own.states.empty()) {
      const Automaton::State state = own.states.back();
      own.states.pop_back();
      if (state == Automaton::satisfied) {
        own.has_bad_prefix = true;
        continue;
      }
      const Automaton::Moves& moves = reader.moves(state, vertex);
      if (may_rest && moves.accepts_rest) own.accepted_at_rest.insert(state);
      for (const Automaton::Move& move : moves.all) {
        if (move.to != Automaton::satisfied) insert(next, move.to);
        if (insert(here, move.to)) own.states.push_back(move.to);
      }
    }
  }

  const FairGraph& graph_;
  std::deque<AutomatonReader>& readers_;
  PairSet pairs_;
  BudgetedVector<std::uint8_t> is_queued_;
  std::vector<Scratch> scratch_;
  std::atomic<bool> is_too_narrow_ = false;
};

}  // namespace

ReachablePairs reachable_pairs(const FairGraph& graph, const Automaton& automaton,
                               std::deque<AutomatonReader>& readers) {
  while (true) {
    // Most formulas need a second state for each first one.
    std::optional<ReachablePairs> found =
        PairSearch(graph, readers, 2 * automaton.size()).run(automaton.initial_states());
    if (found) return std::move(*found);
  }
}

}  // namespace weft::properties
