#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "lang/symmetry/canonicalizer.h"
#include "lang/system/changes.h"
#include "lang/system/renamer.h"
#include "lang/system/runner.h"
#include "lang/system/symmetry_in_use.h"

namespace weft::lang {

/// Checks, as the search runs, the loops that could not be proved independent of their order. For one thread.
///
/// Running a loop in another order is running it on a renamed state. So wherever a rule ran such a loop, it is run on
/// the whole orbit of that state, and must lead to the same orbits from each member. If that holds everywhere, the
/// reduced graph is bisimilar to the real one. A property that follows members asks for more: see analysis::Preserved.
class OrderCheck {
 public:
  /// Beyond this many states in one orbit, the symmetry is given up.
  static constexpr std::size_t largest_orbit = 50'000;

  OrderCheck(Engine& engine, SymmetryInUse& in_use);

  /// Refutes the symmetry if the order shows for one of Model::units() in any of the states.
  void check(std::size_t unit, lts::States batch);
  /// Trips that commute fail in any order if they do in one, but the first to fail hides what the others would refute;
  /// and a search that runs all its trips fails where some orders go on.
  /// This refutes the symmetry if that shows in the state, in any loop of the unit.
  void check_failure(std::size_t unit, lts::StateView state);

 private:
  /// All that a search can tell of what a unit does in one state.
  struct Outcome {
    std::uint64_t fired = 0;
    /// Each fault is: whether it is in the guard, its property, and for check_failure() its kind.
    std::set<std::tuple<bool, std::optional<lts::PropertyId>, ir::Flaw>> faults;
    std::vector<std::uint8_t> marks;
    std::vector<ir::Word> results;  ///< the canonical successors, sorted, or the instances of a property
    std::set<ir::Role> changes;     ///< the roles that the successors change, which decide on rest

    bool operator==(const Outcome&) const = default;
  };
  /// The steps of a rule, each as its fairness constraint, if that matters, and its successor, if it has one; or the
  /// atoms that are true, each with no state.
  using Steps = std::set<std::pair<std::optional<std::uint32_t>, lts::State>>;
  using Scalarsets = std::span<const ir::Type* const>;

  std::vector<const analysis::LoopFact*> suspects(std::size_t unit) const;
  void check_state(std::size_t unit, lts::StateView state);
  void fire(Runner& runner, std::size_t unit, lts::StateView state);
  void summarize(std::size_t unit, lts::StateView state, Outcome& outcome);
  bool holds_on_orbit(std::size_t unit, lts::StateView state, Scalarsets scalarsets);
  Steps steps_taken(std::size_t unit, lts::StateView state);
  Steps renamed(std::size_t unit, const Steps& steps, const lts::Renaming& renaming);
  void refute(std::size_t unit, const ir::Type& scalarset, std::string_view reason);

  const Engine& engine_;
  SymmetryInUse& in_use_;
  Runner runner_;
  Engine plain_engine_;  ///< an engine whose searches stop at their first find, as the model says
  Runner plain_runner_;
  symmetry::Canonicalizer canonicalizer_;
  symmetry::MultisetSorter multisets_;
  ChangeClassifier changes_;
  ConstraintNumbers numbers_;
  FairnessConstraints constraints_;
  ModelRenamer renamer_;
  FiringBuffer firings_;
  Outcome expected_;
  Outcome actual_;
  Steps expected_steps_;
  std::vector<lts::StateView> successors_;
  std::uint64_t watches_ = 0;  ///< the watched loops of all runs for the state under check
  bool is_of_failure_ = false;
};

}  // namespace weft::lang
