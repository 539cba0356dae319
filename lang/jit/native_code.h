#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "lang/analysis/symmetry.h"
#include "lang/ir/firings.h"
#include "lang/ir/model.h"

namespace weft::jit {

/// Tries every instance of one rule on the states at positions [first, end) of a batch.
///
/// It does not report faults. At the first state in which anything fails it undoes its output for that state and
/// returns the position, and the interpreter takes that state over; otherwise it returns `end`.
using NativeRule = std::uint64_t (*)(const ir::Word* batch, std::uint64_t first, std::uint64_t end, ir::Firings* out);

/// A model, compiled for this machine.
class NativeCode {
 public:
  /// Throws std::runtime_error if LLVM fails.
  NativeCode(const ir::Model& model, const analysis::Precautions& precautions);
  ~NativeCode();

  /// For a position in Model::units().
  NativeRule operator[](std::size_t unit) const { return rules_[unit]; }

 private:
  struct Session;
  std::unique_ptr<Session> session_;
  std::vector<NativeRule> rules_;
};

}  // namespace weft::jit
