#include "properties/liveness/automaton_reader.h"

#include <functional>

namespace weft::properties {

const Automaton::Moves& AutomatonReader::look_up(State state, Vertex vertex) {
  constexpr std::size_t most_dense_bits = 8;
  if (state >= tables_.size()) tables_.resize(state + 1);
  Table& table = tables_[state];
  if (table.bits.empty() && table.dense.empty()) {
    for (const std::uint32_t atom : automaton_.atoms(state)) table.bits.push_back(labels_.bit(property_, atom));
    if (table.bits.size() <= most_dense_bits) table.dense.resize(std::size_t{1} << table.bits.size());
  }
  const auto work_out = [&] {
    return &automaton_.moves(state,
                             [&](std::uint32_t atom) { return labels_.has(vertex, labels_.bit(property_, atom)); });
  };
  if (!table.dense.empty()) return *(table.dense[key_of(table, vertex)] = work_out());
  key_.clear();
  for (const std::size_t bit : table.bits) key_.push_back(labels_.has(vertex, bit));
  if (const auto known = table.sparse.find(key_); known != table.sparse.end()) return *known->second;
  note_entry();
  return *table.sparse.emplace(key_, work_out()).first->second;
}

Automaton::State AutomatonReader::renamed(State state, std::uint32_t renaming) {
  const std::uint64_t key = (std::uint64_t{renaming} << 32U) | state;
  if (const auto known = images_.find(key); known != images_.end()) return known->second;
  note_entry();
  return images_.emplace(key, renamed(state, graph_.renaming(renaming))).first->second;
}

Automaton::State AutomatonReader::renamed(State state, const lts::Renaming& renaming) {
  return automaton_.renamed(state, [&](std::uint32_t atom) {
    return renamer_->rename_atom(static_cast<lts::PropertyId>(property_), atom, renaming);
  });
}

Terms::Id AutomatonReader::renamed_term(Terms::Id term, const lts::Renaming& renaming) const {
  return automaton_.terms().renamed(term, [&](std::uint32_t atom) {
    return renamer_->rename_atom(static_cast<lts::PropertyId>(property_), atom, renaming);
  });
}

void AutomatonReader::note_entry() {
  constexpr std::size_t most_entries = 100'000;
  if (++entries_ < most_entries) return;
  entries_ = 0;
  images_.clear();
  for (Table& table : tables_) table.sparse.clear();
}

}  // namespace weft::properties
