#pragma once

#include <cstdint>
#include <optional>

#include "lang/system/stepper.h"

namespace weft::lang {

/// A stepper on the interpreter, which also gives its account of each step.
class ModelReplayer final : public explorer::Replayer, private ModelStepper {
 public:
  using ModelStepper::ModelStepper;

  explorer::StepDescription describe_step(explorer::StateView from, explorer::StepId step) override;
  explorer::FlawDescription describe_fault(explorer::StateView from, explorer::StepId step) override;
  explorer::FlawDescription describe_failure(explorer::PropertyId property, std::uint32_t instance,
                                             explorer::StateView state) override;
  explorer::Datum describe_state(explorer::StateView state) override;

  /// The exhaustive loops in which anything fails in `state`.
  std::vector<const ir::Variable*> failing_searches(explorer::StateView state);

 private:
  interpreter::Interpreter::Account account(explorer::StateView from, explorer::StepId step);
  /// The first failure of `test` in `state`.
  std::optional<interpreter::Interpreter::Account> failure_of(const ir::Rule& test, explorer::StateView state);
};

}  // namespace weft::lang
