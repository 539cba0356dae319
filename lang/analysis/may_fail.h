#pragma once

#include <unordered_map>

#include "lang/ir/code.h"

namespace weft::analysis {

/// Tells whether code has anything in it that can fail a step. If in doubt, it has.
class Failures {
 public:
  bool are_possible_in(const ir::Expr& expr);
  bool are_possible_in(const ir::Block& block);

 private:
  class Finder;

  std::unordered_map<const ir::Function*, bool> functions_;
};

}  // namespace weft::analysis
