#include "lang/circuit/column_code.h"

#include <algorithm>
#include <cassert>

#include "lts/vector_widths.h"

namespace weft::circuit {
namespace {

/// The action may touch only its own state's place in any column.
template <std::size_t Lanes, class Action>
[[gnu::always_inline]] inline void for_each_lane(const Action& action) {
#ifndef __clang__
#pragma GCC ivdep
#endif
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Lanes; ++i) action(i);
}

}  // namespace

ColumnCode::ColumnCode(const Circuit& circuit) {
  const std::vector<Gate>& gates = circuit.gates;
  const auto takes_number = [&](const Gate& gate) { return gates[gate.b].op == Op::Constant; };
  std::vector<std::uint32_t> uses(gates.size());
  for (const Gate& gate : gates) {
    if (!gate.has_operands()) continue;
    ++uses[gate.a];
    if (!takes_number(gate)) ++uses[gate.b];
  }
  for (const Circuit::Store store : circuit.stores) ++uses[store.value];
  for (const GateId result : circuit.results) ++uses[result];

  // A column is used again once its value is no longer needed, so that all stay in the cache.
  std::vector<std::uint32_t> column_of(gates.size());
  std::vector<std::uint32_t> free;
  const auto use = [&](GateId gate) {
    if (--uses[gate] == 0) free.push_back(column_of[gate]);
    return column_of[gate];
  };
  for (std::size_t i = 0; i < gates.size(); ++i) {
    if (uses[i] == 0) continue;
    const Gate& gate = gates[i];
    Instruction& instruction = instructions_.emplace_back(Instruction{.op = gate.op, .number = gate.number});
    if (gate.has_operands()) {
      instruction.takes_number = takes_number(gate);
      instruction.number = gates[gate.b].number;
      instruction.b = instruction.takes_number ? 0 : use(gate.b);
      instruction.a = use(gate.a);
    }
    if (free.empty()) free.push_back(columns_++);
    instruction.to = column_of[i] = free.back();
    free.pop_back();
  }
  for (const Circuit::Store store : circuit.stores) stores_.push_back({store.word, column_of[store.value]});
  for (const GateId result : circuit.results) results_.push_back(column_of[result]);
}

template <std::size_t Lanes>
[[gnu::always_inline]] inline void ColumnCode::execute(lts::States states, Column* columns) const {
  for (const Instruction& instruction : instructions_) {
    Column& to = columns[instruction.to];
    const Column& a = columns[instruction.a];
    const Column& b = columns[instruction.b];
    const Word number = instruction.number;
    const auto apply = [&](Op op) __attribute__((always_inline)) {
      if (instruction.takes_number) {
        for_each_lane<Lanes>([&](std::size_t i) { to[i] = result_of(op, a[i], number); });
      } else {
        for_each_lane<Lanes>([&](std::size_t i) { to[i] = result_of(op, a[i], b[i]); });
      }
    };
    switch (instruction.op) {
      case Op::Input:
        for (std::size_t i = 0; i < states.size(); ++i) to[i] = states[i][number];
        break;
      case Op::Constant: for_each_lane<Lanes>([&](std::size_t i) { to[i] = number; }); break;
      case Op::And: apply(Op::And); break;
      case Op::Or: apply(Op::Or); break;
      case Op::Xor: apply(Op::Xor); break;
      case Op::Add: apply(Op::Add); break;
      case Op::Multiply: apply(Op::Multiply); break;
      case Op::Equal: apply(Op::Equal); break;
      case Op::Least: apply(Op::Least); break;
      case Op::Greatest: apply(Op::Greatest); break;
      case Op::Less: apply(Op::Less); break;
      case Op::ShiftLeft: apply(Op::ShiftLeft); break;
      case Op::ShiftRight: apply(Op::ShiftRight); break;
      case Op::RotateLeft: apply(Op::RotateLeft); break;
      case Op::CountBits: apply(Op::CountBits); break;
    }
  }
}

[[WEFT_FOR_EACH_HOST, gnu::flatten]] void ColumnCode::execute_on_host(lts::States states, Column* columns) const {
  constexpr std::size_t few = 8;
  if (states.size() <= few) {
    execute<few>(states, columns);
  } else if (states.size() <= Circuit::capacity / 2) {
    execute<Circuit::capacity / 2>(states, columns);
  } else {
    execute<Circuit::capacity>(states, columns);
  }
}

void ColumnCode::run(lts::MutableStates states, Word* results, std::vector<Column>& columns) const {
  assert(!states.empty() && states.size() <= Circuit::capacity);
  if (columns.size() < columns_) columns.resize(columns_);
  execute_on_host(states, columns.data());
  for (const auto [word, column] : stores_) {
    for (std::size_t i = 0; i < states.size(); ++i) states[i][word] = columns[column][i];
  }
  for (std::size_t i = 0; i < results_.size(); ++i)
    std::copy_n(columns[results_[i]].begin(), states.size(), results + (i * Circuit::capacity));
}

}  // namespace weft::circuit
