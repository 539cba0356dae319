#include "lang/circuit/circuit.h"

#include <utility>

#include "lts/mix.h"

namespace weft::circuit {

std::size_t Builder::GateHash::operator()(const Gate& gate) const {
  return lts::mix(gate.number + static_cast<Word>(gate.op), (Word{gate.a} << 32U) | gate.b);
}

Wire Builder::add(const Gate& gate) {
  const auto [entry, is_new] = ids_.try_emplace(gate, static_cast<GateId>(gates_.size()));
  if (is_new) gates_.push_back(gate);
  return {this, entry->second};
}

std::optional<Word> Builder::known(Wire wire) const {
  const Gate& gate = gates_[wire.gate];
  return gate.op == Op::Constant ? std::optional(gate.number) : std::nullopt;
}

Wire Builder::apply(Op op, Wire a, Wire b) {
  if (op < Op::Less && known(a)) std::swap(a, b);
  const std::optional<Word> left = known(a);
  const std::optional<Word> right = known(b);
  if (left && right) return constant(result_of(op, *left, *right));
  if ((op == Op::And && right == ~Word{0}) || (op == Op::Multiply && right == Word{1})) return a;
  if (right == Word{0} && (op == Op::And || op == Op::Multiply)) return b;
  const bool shifts = op >= Op::ShiftLeft && op <= Op::RotateLeft;
  if (right == Word{0} && (op == Op::Or || op == Op::Xor || op == Op::Add || shifts)) return a;
  if (left == Word{0} && shifts) return a;
  return add({op, a.gate, b.gate});
}

Circuit Builder::finish(const std::vector<std::optional<Wire>>& words, const std::vector<Wire>& results) const {
  Circuit circuit{.width = words.size()};
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (const std::optional<Wire> word = words[i]; word && gates_[word->gate] != Gate{.op = Op::Input, .number = i})
      circuit.stores.push_back({i, word->gate});
  }
  std::vector<bool> is_needed(gates_.size());
  for (const Circuit::Store store : circuit.stores) is_needed[store.value] = true;
  for (const Wire result : results) is_needed[result.gate] = true;
  for (std::size_t i = gates_.size(); i-- > 0;) {
    if (is_needed[i] && gates_[i].has_operands()) is_needed[gates_[i].a] = is_needed[gates_[i].b] = true;
  }

  std::vector<GateId> new_ids(gates_.size());
  for (std::size_t i = 0; i < gates_.size(); ++i) {
    if (!is_needed[i]) continue;
    new_ids[i] = static_cast<GateId>(circuit.gates.size());
    const auto& [op, a, b, number] = gates_[i];
    circuit.gates.push_back({op, new_ids[a], new_ids[b], number});
  }
  for (Circuit::Store& store : circuit.stores) store.value = new_ids[store.value];
  for (const Wire result : results) circuit.results.push_back(new_ids[result.gate]);
  return circuit;
}

}  // namespace weft::circuit
