#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "properties/candidate.h"
#include "properties/liveness/fair_graph.h"
#include "properties/liveness/step_summary.h"

namespace weft::properties {

class Automaton;
class Product;
class PairSet;

/// Decides Temporal properties: it looks for a fair run of the stored graph that the automaton of a formula's negation
/// accepts. The graph may be reduced by symmetry, but by nothing else.
class TemporalCheck {
 public:
  /// `actions` is the number of those of the System, and all properties that are checked have the `fairness`.
  TemporalCheck(const ExploredGraph& explored, std::size_t actions, std::vector<lts::ActionCondition> fairness);

  struct Result {
    std::optional<Candidate> violation;  ///< a run that refutes one of the formulas, with as short a stem as there is
    std::size_t untested = 0;            ///< the number of formulas that only cut runs excuse
  };
  /// `met` tells which atoms some stored state has.
  Result check(std::size_t index, const lts::Property& property, std::vector<bool> met);
  /// Is it known that there are states, and that no run meets the conditions that all properties share?
  bool lacks_fair_runs() const { return lacks_fair_runs_; }

 private:
  std::optional<Lasso> accepted_run(std::size_t index, const lts::Property& property, Automaton& automaton);
  /// Adds the pairs of the products' fair components to `found`, and returns the products that have any.
  std::vector<Product> search_products(std::vector<Product> products, const PairSet& reachable, PairSet& found);
  /// Returns for each vertex a bit for each of up to 64 products, unless it is on no fair cycle of that.
  BudgetedVector<lts::Word> candidate_vertices(std::span<const Product> products, const PairSet& reachable);
  void find_fair_vertices();

  const ExploredGraph& explored_;
  FairGraph graph_;
  std::vector<lts::ActionCondition> fairness_;
  std::span<const lts::ActionCondition> conditions_;  ///< those of the property under way
  std::size_t earlier_nodes_ = 0;                     ///< the nodes that were searched under other conditions
  bool lacks_fair_runs_ = false;
  std::optional<StepSummary> summary_;
  /// The vertices that lie on some fair cycle, once that has paid to find out. No formula fails on a loop elsewhere.
  /// Of the conditions, only the shared fairness counts here.
  std::optional<BudgetedVector<std::uint8_t>> is_on_fair_cycle_;
};

}  // namespace weft::properties
