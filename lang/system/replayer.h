#pragma once

#include <cstdint>
#include <optional>

#include "lang/system/stepper.h"

namespace weft::lang {

/// A stepper on the interpreter, which also gives its account of each step.
class ModelReplayer final : public explorer::Replayer, private ModelStepper {
 public:
  using ModelStepper::ModelStepper;

  explorer::StepDescription describe_step(explorer::StateView from, explorer::StepId step,
                                          explorer::StateView to) override;
  std::pair<explorer::StepDescription, explorer::FlawDescription> describe_fault(explorer::StateView from,
                                                                                 const explorer::Fault& fault) override;
  std::vector<std::string> describe_waiting(explorer::StateView state) override;
  std::string describe_obligation(explorer::StateView from, explorer::StepId step) override;
  explorer::FlawDescription describe_failure(explorer::PropertyId property, std::uint32_t instance,
                                             explorer::StateView state) override;
  explorer::Datum describe_state(explorer::StateView state) override;
  explorer::StepDescription name_step(explorer::StateView from, explorer::StepId step) override;
  std::vector<explorer::Standing> describe_actors(explorer::StateView state) override;
  std::vector<explorer::RuleDescription> describe_rules() override;
  std::vector<explorer::VariableDescription> describe_variables() override { return variables_of(*model().state); }

  /// The exhaustive loops in which anything fails in `state`.
  std::vector<const ir::Variable*> failing_searches(explorer::StateView state);

 private:
  using Account = interpreter::Interpreter::Account;

  /// The run of the step with this fault, which is its only failure.
  Account account_of(explorer::StateView from, const explorer::Fault& fault);
  std::optional<Account> failure_of(const ir::Rule& test, std::uint32_t instance, explorer::StateView state);
  std::optional<Account> first_failure_of(const ir::Rule& test, explorer::StateView state);
  std::pair<const ir::Rule&, std::uint32_t> instance_of(explorer::StateView from, explorer::StepId step) const;
};

}  // namespace weft::lang
