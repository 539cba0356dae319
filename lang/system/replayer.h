#pragma once

#include <cstdint>
#include <optional>

#include "lang/system/stepper.h"

namespace weft::lang {

/// A stepper on the interpreter, which also describes each step.
class ModelReplayer final : public explorer::Replayer, private ModelStepper {
 public:
  /// See Runner::set_guide().
  ModelReplayer(const StepTable& table, Engine& engine, SymmetryInUse& in_use, const specs::SpecChecks::Setup& specs,
                const Engine* guide = nullptr)
      : ModelStepper(table, engine, in_use, specs, Purpose::Replay) {
    runner().set_guide(guide);
  }

  lts::StepDescription describe_step(lts::StateView from, lts::StepId step, lts::StateView to) override;
  std::pair<lts::StepDescription, lts::FlawDescription> describe_fault(lts::StateView from,
                                                                       const lts::Fault& fault) override;
  lts::State faulty_successor(lts::StateView from, const lts::Fault& fault) override;
  std::vector<std::string> describe_waiting(lts::StateView state) override;
  std::string describe_obligation(lts::StateView from, lts::StepId step, explorer::Obligation which) override;
  lts::FlawDescription describe_failure(lts::PropertyId property, std::uint32_t instance,
                                        lts::StateView state) override;
  lts::Datum describe_state(lts::StateView state) override;
  lts::StepDescription name_step(lts::StateView from, lts::StepId step) override;
  std::vector<lts::ActorStatus> describe_actors(lts::StateView state) override;
  std::vector<lts::RuleDescription> describe_rules() override;
  std::vector<lts::VariableDescription> describe_variables() override { return variables_of(*model().state); }

  /// Returns the variables of the exhaustive loops in which anything fails in `state`.
  std::vector<const ir::Variable*> failing_searches(lts::StateView state);

 private:
  using RunRecord = interpreter::Interpreter::RunRecord;

  explorer::Expansion steps_from(lts::StateView from) { return from.empty() ? start() : expand(lts::States(from)); }
  /// `made` is the successor as the rule leaves it.
  lts::StepDescription describe_run(lts::StateView from, lts::StepId step, lts::StateView made);
  /// Returns null unless a specification has found the fault, in a step that was completed.
  const specs::SpecChecks::Rejection* rejection_of(lts::StateView from, const lts::Fault& fault);
  /// Returns the run of the step with this fault, which is its only failure.
  RunRecord failing_run(lts::StateView from, const lts::Fault& fault);
  std::optional<RunRecord> failure_of(const ir::Rule& test, std::uint32_t instance, lts::StateView state);
  std::optional<RunRecord> first_failure_of(const ir::Rule& test, lts::StateView state);
  std::pair<const ir::Rule&, std::uint32_t> instance_of(lts::StateView from, lts::StepId step) const;
};

}  // namespace weft::lang
