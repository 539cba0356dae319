#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "lang/tla/eval/evaluator.h"
#include "lts/property.h"

namespace weft::tla {

/// A Spec, taken apart into what a search does: its initial predicate, its steps and its checks.
struct Model {
  /// A definition that is a disjunct of the next-state action, and the ids of its instances.
  struct Rule {
    std::string name;
    Span span;
    std::uint32_t first_step = 0;
    std::uint32_t steps = 0;
  };
  struct Step {
    Term action;
    Term call;  ///< the definition that it is named after, with its arguments; empty if there is none
    std::uint32_t rule = 0;
  };
  /// How a property is decided.
  struct Check {
    enum class Kind : std::uint8_t {
      Assumption,  ///< the terms are true
      Initial,     ///< they are true in each initial state
      Invariant,
      Step,
      Temporal,   ///< the terms are the atoms of its formulas
      Exercised,  ///< it is met when `rule` takes a step
    };
    Kind kind{};
    std::vector<Term> terms;
    std::uint32_t rule = 0;
  };
  /// One of lts::Action.
  struct Action {
    Term step;     ///< `<<A>>_v`
    Term enabled;  ///< `ENABLED <<A>>_v`, if WF or SF speaks of it
  };

  bool has_behaviours() const { return !init.empty(); }

  std::vector<Term> init;
  std::vector<Rule> rules;
  std::vector<Step> steps;
  std::vector<std::uint32_t> written_order;  ///< the positions of the steps, in the order in which TLC takes them
  std::vector<Term> constraints;
  std::vector<Term> action_constraints;
  std::vector<lts::Property> properties;
  std::vector<Check> checks;  ///< one for each property
  std::vector<lts::Action> action_names;
  std::vector<Action> actions;
  std::vector<Diagnostic> warnings;
  std::string fairness;  ///< a sentence on what the specification assumes

  bool has_view = false;
  std::vector<std::size_t> viewed_variables;  ///< the items of the VIEW that are variables
  std::vector<Term> viewed_values;            ///< its other items
};

/// Takes the evaluator's Spec apart. Throws InputError, or EvaluationError if a constant has no value.
Model model_of(Evaluator& evaluator);
/// Returns a Model that has only the assumptions of the Spec. If there are any, they are the first check of each Model.
Model assumptions_of(Constants& constants);

/// Gives the initial states until `found` returns false. Throws EvaluationError.
void for_each_initial_state(Evaluator& evaluator, const Model& model, Evaluator::Found found);

inline lts::Origin origin_of(Span span) { return {span.source->path(), span.line()}; }

}  // namespace weft::tla
