#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lang/circuit/circuit.h"

namespace weft::circuit {

/// Runs a Circuit without compiling it: a gate at a time through all the states, in loops that become vector code.
class ColumnCode {
 public:
  /// A word for each state.
  struct alignas(64) Column : std::array<Word, Circuit::capacity> {};

  explicit ColumnCode(const Circuit& circuit);

  /// Takes from one state to Circuit::capacity. Each thread needs `columns` of its own, which may start empty.
  void run(lts::MutableStates states, Word* results, std::vector<Column>& columns) const;

 private:
  struct Instruction {
    Op op{};
    bool takes_number = false;  ///< in place of the column `b`
    std::uint32_t to = 0;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    Word number = 0;
  };

  template <std::size_t Lanes>
  void execute(lts::States states, Column* columns) const;
  void execute_on_host(lts::States states, Column* columns) const;

  std::vector<Instruction> instructions_;
  std::vector<Circuit::Store> stores_;  ///< with columns in place of gates
  std::vector<std::uint32_t> results_;
  std::uint32_t columns_ = 0;
};

}  // namespace weft::circuit
