#pragma once

// Conditions whose parts need statements before them, and the branches that they guard.

#include <vector>

#include "lang/builders/code.h"

namespace weft::builders {

struct Conjunct {
  ir::Block setup;
  ExprPtr test;
  bool has_effects = false;  ///< whether the setup cannot stand inside an expression
};
using Condition = std::vector<Conjunct>;

/// A block that runs if its condition holds.
struct GuardedBlock {
  Condition condition;
  ir::Block body;
};

/// Returns the condition as one expression. No conjunct may have effects; truth_of() allows them.
ExprPtr conjunction(const Code& code, const Condition& condition);
ExprPtr truth_of(Code& code, Condition condition);
/// Runs `otherwise`, which must jump, at the first conjunct that is false.
void require(Code& code, Condition condition, const ir::Stmt::Node& otherwise);
/// Emits a chain that runs the first block whose condition holds. The last has no condition.
void branch(Code& code, std::vector<GuardedBlock> arms);

}  // namespace weft::builders
