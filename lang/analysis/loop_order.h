#pragma once

// A scalarset has no order, yet a loop takes its members in one. This decides, for each such loop, what it takes to
// be sure that the order cannot show.

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "lang/ir/model.h"

namespace weft::analysis {

enum class Order : std::uint8_t {
  /// The trips commute.
  Free,
  /// A search that stops at its first find. The answer is the same in any order, but a later trip might have
  /// failed, so all trips are run.
  Exhaustive,
  /// Nothing is proved. Wherever the loop runs, the rule is tried with the other orders too.
  Watched,
};

struct LoopFact {
  Order order = Order::Free;
  Span span;
  /// Whose order it follows. None for a loop over slots, which may follow that of any.
  std::vector<const ir::Type*> scalarsets;
};

struct LoopFacts {
  std::unordered_map<const ir::Variable*, LoopFact> loops;
  /// For each of Model::units(), the loops that it may run.
  std::vector<std::vector<const ir::Variable*>> reached;
  /// Scalarsets of which some rule stores the first member.
  std::vector<ir::Asymmetry> cleared;
};

/// Nothing if the model is too large to analyse.
std::optional<LoopFacts> analyse_loops(const ir::Model& model);

/// The scalarsets among the members of a scalar type.
std::vector<const ir::Type*> scalarsets_of(const ir::Type& type);

}  // namespace weft::analysis
