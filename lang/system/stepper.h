#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "explorer/system.h"
#include "lang/specs/spec_checks.h"
#include "lang/symmetry/canonicalizer.h"
#include "lang/system/changes.h"
#include "lang/system/fairness_constraints.h"
#include "lang/system/order_check.h"
#include "lang/system/renamer.h"
#include "lang/system/runner.h"
#include "lang/system/spinning.h"
#include "lang/system/symmetry_in_use.h"
#include "lang/system/test_cache.h"

namespace weft::lang {

/// What a Stepper needs to know of a model, beyond its code.
struct StepTable {
  explicit StepTable(const ir::Model& model);

  std::size_t batch_size = 1;
  std::size_t capacity = 0;       ///< the room for the firings of one batch
  std::size_t test_capacity = 0;  ///< the room for the hits of one batch
  bool has_priorities = false;
  bool idling_is_progress = false;       ///< a firing that changes nothing keeps a state from being a deadlock
  bool tells_failures_apart = false;     ///< each way in which a step fails has a verdict of its own
  std::vector<std::size_t> by_priority;  ///< the positions of the rules, sorted by priority
  std::vector<explorer::Motion> motion;  ///< for each step, what it says of a state that it changes
  std::vector<std::uint8_t> may_spin;    ///< for each step, whether its rule may spin
  ChangeClassifier changes;
  bool every_change_counts = true;  ///< there are no ghosts, and nothing may spin
  bool any_may_spin = false;
  bool fairness_reads_states = true;
  mutable ConstraintNumbers constraint_numbers;
};

/// Turns what the rules do into what the explorer sees: priorities, constraints, sorted multisets, assumptions,
/// specifications, symmetry.
class ModelStepper : public virtual explorer::Stepper {
 public:
  enum class Purpose : std::uint8_t { Search, Replay };

  ModelStepper(const StepTable& table, Engine& engine, SymmetryInUse& in_use, const specs::SpecChecks::Setup& specs,
               Purpose purpose = Purpose::Search);

  explorer::Expansion start() override;
  explorer::Expansion expand(lts::States stored) override;
  explorer::Evaluation evaluate(lts::PropertyId property, lts::States batch) override;
  void canonicalize(lts::MutableStates states) override;
  explorer::Renamer* renamer() override { return in_use_.cells().identities() == 0 ? nullptr : &renamer_; }
  explorer::Obligation obligation(lts::StateView from, lts::StepId step) override;
  explorer::Obligations obligations(lts::StateView from, lts::StepId step, lts::StateView to) override;
  bool fairness_reads_states() const override { return table_.fairness_reads_states; }
  bool met_in_passing(lts::PropertyId property) const override;

 protected:
  const ir::Model& model() const { return engine_.model(); }
  bool changes_only_ghosts(lts::StateView from, lts::StateView to) const;
  interpreter::Interpreter& interpreter() { return runner_.interpreter(); }
  Runner& runner() { return runner_; }
  ir::Firings& test_firings() { return tests_; }
  /// Returns null if the model has no ir::Specifications.
  specs::SpecChecks* spec_checks() { return spec_checks_ ? &*spec_checks_ : nullptr; }

 private:
  void run(std::size_t unit, std::size_t first, std::size_t end, ir::Firings& out);
  void run_rules(std::size_t first, std::size_t end);
  OrderCheck& order_check();
  void run_by_priority(std::size_t position);
  void run_within_constraints(lts::States batch);
  /// `test` counts through the properties, the assumptions and the constraints.
  void run_test(std::size_t test, lts::States batch);
  explorer::Expansion conclude(lts::States parents);
  explorer::Expansion judged(lts::States parents, const explorer::Expansion& next);
  void note_motion(lts::States parents);
  void note_changes(lts::States parents);
  void drop_assumed_away();
  void note_idling();
  /// Keeps the successors for whose position `keep` is true.
  template <class Keep>
  void filter(const Keep& keep);

  const StepTable& table_;
  Engine& engine_;
  SymmetryInUse& in_use_;
  Runner runner_;
  symmetry::MultisetSorter multisets_;
  symmetry::Canonicalizer canonicalizer_;
  std::optional<OrderCheck> order_check_;
  std::optional<SpinCheck> spin_check_;
  std::optional<specs::SpecChecks> spec_checks_;
  std::vector<ir::Word> expanded_words_;  ///< the model's own words of wider states
  std::vector<ir::Word> evaluated_words_;
  FairnessConstraints constraints_;

  ModelRenamer renamer_;
  FiringBuffer steps_;
  FiringBuffer tests_;
  std::vector<TestCache> test_caches_;  ///< for each property
  std::vector<std::uint8_t> ignored_marks_;
  std::vector<std::uint8_t> moved_;
  std::vector<std::uint8_t> dropped_;
  std::vector<explorer::Hit> hits_;
  std::vector<explorer::Hit> undecided_;
};

}  // namespace weft::lang
