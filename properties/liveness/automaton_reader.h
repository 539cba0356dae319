#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "properties/liveness/automaton.h"
#include "properties/liveness/fair_graph.h"

namespace weft::properties {

/// Runs an Automaton along the stored graph for one thread, and remembers its answers so as not to wait for others.
class alignas(64) AutomatonReader {
 public:
  using State = Automaton::State;

  AutomatonReader(const FairGraph& graph, Automaton& automaton, std::size_t property, std::size_t atoms,
                  std::size_t thread)
      : graph_(graph),
        labels_(graph.explored().labels),
        automaton_(automaton),
        property_(property),
        atoms_(atoms),
        renamer_(graph.renamer(thread)) {}

  const Automaton::Moves& moves(State state, Vertex vertex) {
    if (state >= tables_.size() || tables_[state].dense.empty()) return look_up(state, vertex);
    const Table& table = tables_[state];
    const Automaton::Moves* const known = table.dense[key_of(table, vertex)];
    return known != nullptr ? *known : look_up(state, vertex);
  }

  /// Returns a bit for each atom of the property, unless they are too many.
  std::optional<std::uint64_t> all_atoms(Vertex vertex) const {
    return atoms_ <= Labels::most_at_once ? std::optional(labels_.first_bits(vertex, property_, atoms_)) : std::nullopt;
  }

  /// Returns what the arc makes of the state, which speaks of members by their names.
  State along(Arc arc, State state) {
    const std::uint32_t renaming = graph_.label(arc).renaming;
    return renaming == 0 ? state : renamed(state, renaming);
  }
  State renamed(State state, const lts::Renaming& renaming);
  /// Returns what the state stands for, which unlike its number does not depend on the threads. No other may be at
  /// work.
  const Automaton::TermSet& terms_of(State state) const { return automaton_.terms_of(state); }
  Terms::Id renamed_term(Terms::Id term, const lts::Renaming& renaming) const;

 private:
  /// The moves of one state, by the values of its atoms.
  struct Table {
    std::vector<std::size_t> bits;               ///< the bits of those atoms among the Labels
    std::vector<const Automaton::Moves*> dense;  ///< used if they are few
    std::unordered_map<std::vector<bool>, const Automaton::Moves*> sparse;
  };

  std::size_t key_of(const Table& table, Vertex vertex) const {
    std::size_t key = 0;
    for (const std::size_t bit : table.bits) key = (2 * key) + (labels_.has(vertex, bit) ? 1 : 0);
    return key;
  }
  const Automaton::Moves& look_up(State state, Vertex vertex);
  State renamed(State state, std::uint32_t renaming);
  /// Bounds the memory of what is only remembered.
  void note_entry();

  const FairGraph& graph_;
  const Labels& labels_;
  Automaton& automaton_;
  std::size_t property_;
  std::size_t atoms_;
  explorer::Renamer* renamer_;
  std::vector<Table> tables_;
  std::unordered_map<std::uint64_t, State> images_;
  std::vector<bool> key_;
  std::size_t entries_ = 0;
};

}  // namespace weft::properties
