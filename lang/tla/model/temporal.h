#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lang/tla/model/model.h"
#include "lang/tla/model/unfolding.h"

namespace weft::tla {

/// Turns temporal formulas into properties whose formulas speak only of states, and whose conditions speak of actions.
class TemporalProperties {
 public:
  /// The `assumed` formulas are the conjuncts of the specification other than `Init` and `[][Next]_v`.
  TemporalProperties(Evaluator& evaluator, Model& model, std::span<const Part> assumed);

  /// Adds to the model what decides these conjuncts of a PROPERTY.
  void add(const Spec::Named& property, std::span<const Part> conjuncts);

 private:
  /// Some runs: those on which all of the formulas hold, and that meet all of the conditions.
  struct Runs {
    std::vector<lts::Formula> formulas;
    std::vector<lts::ActionCondition> conditions;
  };
  using Disjunction = std::vector<Runs>;

  /// Returns the runs on which the formula has the value `truth`.
  Disjunction runs_of(const Part& part, bool truth);
  Disjunction runs_of_fairness(const Part& part, bool truth);
  std::optional<Disjunction> runs_of_action(const Part& part, bool truth);
  Disjunction joined(bool is_conjunction, std::span<const std::pair<Part, bool>> operands);
  /// Returns nothing if the formula speaks of an action.
  std::optional<lts::Formula> formula_of(const Part& part);
  std::optional<lts::Formula> formula_of_cases(const Part& part);
  lts::Formula atom_of(const Part& part);
  std::vector<Part> operands_of(const Part& part);
  std::uint32_t action_of(Scoped step, std::optional<Scoped> enabled, const std::string& binding);
  void number_atoms(lts::Formula& formula, std::map<std::uint32_t, std::uint32_t>& numbers,
                    std::vector<Term>& terms) const;

  Evaluator& evaluator_;
  Model& model_;
  Disjunction assumed_;
  std::vector<Term> atoms_;
  std::map<Term, std::uint32_t> atom_numbers_;
  std::map<Term, std::uint32_t> action_numbers_;
  int depth_ = 0;
};

}  // namespace weft::tla
