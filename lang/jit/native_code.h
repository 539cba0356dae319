#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lang/analysis/symmetry.h"
#include "lang/ir/firings.h"
#include "lang/ir/model.h"
#include "lang/jit/batch.h"
#include "lang/jit/library.h"

namespace weft::jit {

/// A model, compiled for this machine.
class NativeCode {
 public:
  /// Compiles the model. Throws std::runtime_error if LLVM fails.
  NativeCode(const ir::Model& model, const analysis::LoopOrderChecks& order_checks, Tier tier);

  /// Tries every instance of one of Model::units() on the states at positions [first, end), of which there is one at
  /// least. It does not report faults: if anything fails in any of the states, or calls need too much stack, it adds no
  /// firings and returns false.
  bool run(std::size_t unit, Batch& batch, std::size_t first, std::size_t end, ir::Firings& out) const {
    return units_[unit].code(batch.states().data(), batch.columns(units_[unit].words), first, end, &out);
  }

 private:
  using Code = bool(const ir::Word* states, const ir::Word* columns, std::uint64_t first, std::uint64_t end,
                    ir::Firings* out);
  struct Unit {
    Code* code = nullptr;
    std::vector<std::uint32_t> words;  ///< the words whose columns it reads
  };

  Library library_;
  std::vector<Unit> units_;
};

}  // namespace weft::jit
