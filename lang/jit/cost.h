#pragma once

#include <cstddef>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "lang/ir/model.h"

namespace weft::jit {

/// Returns roughly how many nodes of the IR a rule runs on one state, if all its loops and calls are run to their ends.
std::size_t work_of(const ir::Rule& rule);

/// Decides what to inline and unroll. Both let constants fold, and both make LLVM take longer.
class CostModel {
 public:
  /// The largest function to inline, and the largest that unrolling may make a loop, in nodes of the IR.
  struct Limits {
    std::size_t function = 0;
    std::size_t loop = 0;
    std::size_t vector_words = 0;  ///< the widest value to compare in vectors, rather than by a call
  };
  static constexpr Limits quick{.function = 8, .loop = 0, .vector_words = 0};
  static constexpr Limits optimized{.function = 60, .loop = 300, .vector_words = 32};
  /// These limits are generous, since a vector guard stops at a call or a loop.
  static constexpr Limits scalar_guard{.function = 400, .loop = 1000, .vector_words = 0};

  CostModel(std::span<const ir::Rule* const> units, Limits limits);

  bool inlines(const ir::Function& function) const { return functions_.at(&function).inlined; }
  std::size_t vector_words() const { return limits_.vector_words; }
  bool unrolls(const ir::Loop& loop) const { return unrolled_.contains(loop.variable); }

  /// Returns what a call that is not inlined counts against Model::max_recursion, which so bounds the stack too.
  std::size_t depth_of(const ir::Function& function) const;

  /// A Piece becomes one function of LLVM's. It is one of the units, or else a function that is not inlined.
  struct Piece {
    std::size_t size = 0;  ///< in nodes of the IR
    std::size_t unit = 0;
    const ir::Function* function = nullptr;
  };
  using Functions = std::unordered_set<const ir::Function*>;
  /// Returns the unit and all that it calls, but for the functions that are `known`. It adds the others to those.
  std::vector<Piece> pieces_for(std::size_t unit, Functions& known) const;

 private:
  class Measure;
  struct FunctionCost {
    std::size_t size = 0;
    std::size_t words = 0;  ///< the words of its locals, and of those of what is inlined in it
    bool inlined = false;
    std::vector<const ir::Function*> callees;
  };

  const FunctionCost& measure(const ir::Function& function);

  Limits limits_;
  std::unordered_map<const ir::Function*, FunctionCost> functions_;
  std::unordered_set<const ir::Variable*> unrolled_;
  std::vector<FunctionCost> units_;
};

}  // namespace weft::jit
