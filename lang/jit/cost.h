#pragma once

#include <cstddef>
#include <unordered_map>
#include <unordered_set>

#include "lang/ir/model.h"

namespace weft::jit {

/// Decides what to inline and unroll. Both let constants fold, and both make LLVM take longer.
class CostModel {
 public:
  explicit CostModel(const ir::Model& model);

  bool inlines(const ir::Function& function) const { return functions_.at(&function).inlined; }
  bool unrolls(const ir::Loop& loop) const { return unrolled_.contains(loop.variable); }
  bool unrolls(const ir::Rule& rule, std::size_t binder) const { return binder >= first_unrolled_.at(&rule); }

  /// The size of all the code to be generated, in nodes of the IR.
  std::size_t total() const { return total_; }

 private:
  class Measure;
  struct FunctionCost {
    std::size_t size = 0;
    bool inlined = false;
  };

  std::size_t measure(const ir::Rule& rule);
  FunctionCost measure(const ir::Function& function);

  std::unordered_map<const ir::Function*, FunctionCost> functions_;
  std::unordered_set<const ir::Variable*> unrolled_;
  std::unordered_map<const ir::Rule*, std::size_t> first_unrolled_;  ///< among the rule's binders
  std::size_t total_ = 0;
};

}  // namespace weft::jit
