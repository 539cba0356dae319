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
  /// The trips commute, or they are a search in which none can fail.
  Free,
  /// The loop stops at its first hit. The answer is the same in any order, but a later trip might have
  /// failed, so all trips are run.
  Exhaustive,
  /// Nothing is proved. Wherever the loop runs, the rule is tried with the other orders too.
  Watched,
};

struct LoopFact {
  Order order = Order::Free;
  Span span;
  /// The loop follows the order of these. A loop over slots lists none, and may follow that of any.
  std::vector<const ir::Type*> scalarsets;
  /// If it is not zero, a trip does nothing unless it passes this many filters, whatever the other trips have done. The
  /// order then shows only where two trips pass them.
  std::size_t filters = 0;
};

struct LoopFacts {
  std::unordered_map<const ir::Variable*, LoopFact> loops;
  /// The loops that each of Model::units() may run.
  std::vector<std::vector<const ir::Variable*>> reached;
  /// The scalarsets of which some rule stores the first member.
  std::vector<ir::Asymmetry> cleared;
};

/// Classifies the loops that follow a scalarset's order. Returns nothing if the model is too large to analyse.
std::optional<LoopFacts> analyse_loops(const ir::Model& model);

/// Returns the scalarsets among the members of a scalar type; for ranks, those anywhere in what is ranked.
std::vector<const ir::Type*> scalarsets_of(const ir::Type& type);

}  // namespace weft::analysis
