#pragma once

#include <cstdint>

#include "lang/circuit/circuit.h"
#include "lang/jit/library.h"

namespace weft::jit {

/// A Circuit, compiled to take as many states at once as a vector register has words.
class NativeCircuit {
 public:
  /// Throws std::runtime_error if LLVM fails.
  explicit NativeCircuit(const circuit::Circuit& circuit);

  /// Takes from one state to Circuit::capacity.
  void run(lts::MutableStates states, lts::Word* results) const { code_(states.data(), states.size(), results); }

 private:
  using Code = void(lts::Word* states, std::uint64_t count, lts::Word* results);

  Library library_;
  Code* code_ = nullptr;
};

}  // namespace weft::jit
