#pragma once

#include <string>
#include <vector>

#include "lang/tla/eval/evaluator.h"
#include "lts/description.h"

namespace weft::tla {

/// A part of a formula, with the values of the quantifiers around it.
struct Part {
  Scoped scoped;
  std::string binding;  ///< such as `p = 1, q = 2`
};

/// Is it a quantifier whose set is the same in all states?
bool has_constant_set(Scoped quantifier);
/// Returns the body of a quantifier, for each element of its set.
std::vector<Part> instances_of(Evaluator& evaluator, const Part& quantifier);
/// Returns the expression once all names and calls at its top are unfolded.
Scoped unfolded(Evaluator& evaluator, Scoped scoped);
/// Returns the conjuncts of a temporal formula, as far as they are temporal.
std::vector<Part> temporal_conjuncts(Evaluator& evaluator, Scoped formula);
/// Throws InputError if `[A]_v` or `<<A>>_v` has the level in `v`, since a step that changes only that is no step here.
void refuse_level_in_subscript(const Constants& constants, Scoped step);

/// Returns the name of a call with the values of its arguments, where they have any in the current state.
lts::StepDescription describe_call(Evaluator& evaluator, Scoped call);

}  // namespace weft::tla
