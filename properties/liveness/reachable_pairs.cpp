#include "properties/liveness/reachable_pairs.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>
#include <vector>

#include "lts/mix.h"

namespace weft::properties {
namespace {

class PairSearch {
 public:
  PairSearch(const FairGraph& graph, std::deque<AutomatonReader>& readers, std::size_t capacity)
      : graph_(graph),
        readers_(readers),
        seen_(graph, capacity),
        with_moves_(graph, capacity),
        is_queued_(graph.explored().make_vector<std::uint8_t>(graph.id_bound())),
        everywhere_(seen_.capacity() / lts::word_bits),
        not_sent_(everywhere_),
        scratch_(readers.size(), Scratch(seen_.capacity() / lts::word_bits)) {}

  /// Returns nothing if the automaton has outgrown the rows.
  std::optional<ReachablePairs> run(Automaton& automaton) && {
    BudgetedVector<Vertex> frontier = graph_.explored().make_vector<Vertex>();
    for (const Automaton::State state : automaton.initial_states()) {
      // Every vertex is reachable, so what may be put off at will comes to all, and need not be sent along the arcs.
      if (!graph_.has_renamings() && automaton.is_eventuality(state)) {
        insert(everywhere_, state);
        insert(not_sent_, automaton.lasting_goal(state).value_or(state));
      }
      for (const Vertex vertex : graph_.initial_states()) seen_.add(vertex, state);
    }
    if (std::ranges::any_of(everywhere_, [](lts::Word word) { return word != 0; })) {
      frontier.reserve(graph_.states());
      for (const lts::Segment batch : graph_.batches()) {
        for (auto vertex = static_cast<Vertex>(batch.begin); vertex < batch.end; ++vertex) frontier.push_back(vertex);
      }
      std::ranges::fill(is_queued_, 1);
    } else {
      frontier.assign(graph_.initial_states().begin(), graph_.initial_states().end());
    }
    Team(graph_.explored(), 0, readers_.size())
        .spread(std::move(frontier), [&](std::size_t thread, Vertex vertex, BudgetedVector<Vertex>& found) {
          if (!is_too_narrow_) visit(readers_[thread], scratch_[thread], vertex, found);
        });
    if (is_too_narrow_) return std::nullopt;
    ReachablePairs result{std::move(with_moves_)};
    for (Scratch& each : scratch_) {
      result.accepted_at_rest.merge(each.accepted_at_rest);
      result.has_bad_prefix = result.has_bad_prefix || each.has_bad_prefix;
    }
    return result;
  }

 private:
  using Row = std::span<lts::Word>;
  static constexpr std::size_t recent_readings = 4096;

  /// What read() has made of a row of one word, and of the values of all atoms.
  struct Reading {
    lts::Word states = 0;
    std::uint64_t atoms = 0;  ///< with one more bit if the run may rest
    lts::Word here = 0;
    lts::Word next = 0;
    lts::Word with_moves = 0;
  };

  struct alignas(64) Scratch {
    /// The padding keeps the rows of different threads off one cache line.
    explicit Scratch(std::size_t row) : words(row), rows((4 * row) + 16) {}
    Row row(std::size_t which) { return {rows.data() + 8 + (which * words), words}; }

    std::size_t words;
    std::vector<lts::Word> rows;
    std::vector<Automaton::State> states;
    std::vector<Reading> recent = std::vector<Reading>(recent_readings);
    std::set<Automaton::State> accepted_at_rest;
    bool has_bad_prefix = false;
  };

  static void list(Row row, std::vector<Automaton::State>& states) {
    states.clear();
    for_each_bit(row, [&](Automaton::State state) { states.push_back(state); });
  }

  /// Returns true if it was not there.
  bool insert(Row row, Automaton::State state) {
    if (state >= seen_.capacity()) {
      is_too_narrow_ = true;
      return false;
    }
    lts::Word& word = row[state / lts::word_bits];
    const lts::Word bit = lts::Word{1} << (state % lts::word_bits);
    return (std::exchange(word, word | bit) & bit) == 0;
  }

  /// Returns true if the shared row has gained a state.
  static bool merge(Row states, Row row) {
    bool has_grown = false;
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
    std::ranges::transform(seen_.row(vertex), everywhere_, here.begin(),
                           [](lts::Word& word, lts::Word more) { return std::atomic_ref(word).load() | more; });
    const Row with_moves = own.row(3);
    recall_or_read(reader, own, vertex, here, next, with_moves);
    for (std::size_t i = 0; i < here.size(); ++i) {
      here[i] &= ~everywhere_[i];
      next[i] &= ~(everywhere_[i] | not_sent_[i]);
      with_moves[i] &= ~everywhere_[i];
    }
    merge(here, seen_.row(vertex));
    merge(with_moves, with_moves_.row(vertex));
    if (std::ranges::all_of(next, [](lts::Word word) { return word == 0; })) return;
    if (graph_.has_renamings()) list(next, own.states);
    for (const Arc arc : graph_.arcs(vertex)) {
      if (arc.to == explorer::Graph::nowhere) continue;
      Row there = next;
      if (graph_.has_renamings() && graph_.label(arc).renaming != 0) {
        std::ranges::fill(there = own.row(2), 0);
        for (const Automaton::State state : own.states) insert(there, reader.along(arc, state));
      }
      if (merge(there, seen_.row(arc.to)) && std::atomic_ref(is_queued_[arc.to]).exchange(1) == 0)
        found.push_back(arc.to);
    }
  }

  void recall_or_read(AutomatonReader& reader, Scratch& own, Vertex vertex, Row here, Row next, Row with_moves) {
    std::optional<std::uint64_t> atoms = here.size() == 1 ? reader.all_atoms(vertex) : std::nullopt;
    if (!atoms) {
      read(reader, own, vertex, here, next, with_moves);
      return;
    }
    if (graph_.may_rest_in(vertex)) *atoms |= std::uint64_t{1} << Labels::most_at_once;
    const lts::Word states = here[0];
    Reading& known = own.recent[lts::mix(states, *atoms) % recent_readings];
    if (known.states != states || known.atoms != *atoms) {
      read(reader, own, vertex, here, next, with_moves);
      known = {states, *atoms, here[0], next[0], with_moves[0]};
    }
    here[0] = known.here;
    next[0] = known.next;
    with_moves[0] = known.with_moves;
  }

  /// Finds the states that reading the vertex once or more leads to, and adds them to those `here`.
  void read(AutomatonReader& reader, Scratch& own, Vertex vertex, Row here, Row next, Row with_moves) {
    const bool may_rest = graph_.may_rest_in(vertex);
    std::ranges::fill(next, 0);
    std::ranges::fill(with_moves, 0);
    list(here, own.states);
    while (!own.states.empty()) {
      const Automaton::State state = own.states.back();
      own.states.pop_back();
      if (state == Automaton::satisfied && !graph_.has_actions()) {
        own.has_bad_prefix = true;
        continue;
      }
      const Automaton::Moves& moves = reader.moves(state, vertex);
      if (!moves.all.empty()) insert(with_moves, state);
      if (may_rest && moves.accepts_rest) own.accepted_at_rest.insert(state);
      for (const Automaton::Move& move : moves.all) {
        if (move.to != Automaton::satisfied || graph_.has_actions()) insert(next, move.to);
        if (insert(here, move.to)) own.states.push_back(move.to);
      }
    }
  }

  const FairGraph& graph_;
  std::deque<AutomatonReader>& readers_;
  PairSet seen_;
  PairSet with_moves_;
  BudgetedVector<std::uint8_t> is_queued_;
  std::vector<lts::Word> everywhere_;  ///< the states that every row has, without saying so
  std::vector<lts::Word> not_sent_;    ///< the states that those lead to in every vertex in which they can move
  std::vector<Scratch> scratch_;
  std::atomic<bool> is_too_narrow_ = false;
};

}  // namespace

ReachablePairs reachable_pairs(const FairGraph& graph, Automaton& automaton, std::deque<AutomatonReader>& readers) {
  while (true) {
    // Most formulas need a second state for each first one.
    std::optional<ReachablePairs> found = PairSearch(graph, readers, 2 * automaton.size()).run(automaton);
    if (found) return std::move(*found);
  }
}

}  // namespace weft::properties
