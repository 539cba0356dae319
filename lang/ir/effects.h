#pragma once

#include <set>
#include <span>
#include <vector>

#include "lang/ir/model.h"

namespace weft::ir {

/// What some code may do, with all that it calls. Variables are listed once, in the order of their first mention.
struct Effects {
  std::vector<const Variable*> reads;   ///< the variables used as places, the written ones among them
  std::vector<const Variable*> writes;  ///< the variables written, but for the locals that it declares itself
  std::set<const Function*> calls;
  bool chooses = false;
  bool abandons = false;
  bool asserts = false;

  bool touches_state() const;
};

Effects effects_of(std::span<const Stmt> code);
Effects effects_of(const Rule& rule);

}  // namespace weft::ir
