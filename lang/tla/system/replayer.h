#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lang/tla/system/stepper.h"

namespace weft::tla {

/// A Stepper that uses the Evaluator alone, and puts states, steps and flaws into the words of TLA+.
class Replayer final : public explorer::Replayer, public Stepper {
 public:
  explicit Replayer(Setup& setup) : tla::Stepper(setup, Role::Replay), setup_(setup), model_(setup.model) {}

  lts::StepDescription describe_step(lts::StateView from, lts::StepId step, lts::StateView to) override;
  std::pair<lts::StepDescription, lts::FlawDescription> describe_fault(lts::StateView from,
                                                                       const lts::Fault& fault) override;
  lts::State faulty_successor(lts::StateView from, const lts::Fault& fault) override {
    return diagnose(from, fault).to;
  }
  lts::FlawDescription describe_failure(lts::PropertyId property, std::uint32_t instance,
                                        lts::StateView state) override;
  lts::Datum describe_state(lts::StateView state) override;
  lts::StepDescription name_step(lts::StateView from, lts::StepId step) override;
  std::vector<lts::RuleDescription> describe_rules() override;
  std::vector<lts::VariableDescription> describe_variables() override { return setup_.layout.describe_leaves(); }

 private:
  struct Diagnosis {
    lts::FlawDescription flaw;
    lts::State to;  ///< empty if the step was not completed
    Term call;
  };

  Evaluator& evaluator() { return engine().evaluator(); }
  void look_at(lts::StateView state, lts::StateView next = {});
  /// Gives each successor by a step, until `found` returns false. Throws EvaluationError.
  void for_each_successor(lts::StateView from, lts::StepId step, FunctionRef<bool(const lts::State&)> found,
                          std::string* output = nullptr);
  lts::StepDescription name_call(lts::StateView from, lts::StepId step, const Term& call);
  Diagnosis diagnose(lts::StateView from, const lts::Fault& fault);
  std::optional<lts::FlawDescription> flaw_of_step(lts::StateView from, lts::StateView to, const lts::Fault& fault);
  void evaluate_needed_atoms(std::span<const lts::Formula> formulas, std::span<const Term> terms);
  /// Returns why the property does not hold of what the evaluator looks at. Throws EvaluationError.
  std::optional<lts::FlawDescription> refutation_of(lts::PropertyId property);

  Setup& setup_;
  const Model& model_;
};

}  // namespace weft::tla
