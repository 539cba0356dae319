#pragma once

#include "lang/tla/eval/evaluator.h"
#include "lts/description.h"

namespace weft::tla {

/// Adds to a flaw which conjunct of a false formula is to blame, for which values, and what it read.
void explain_false(Evaluator& evaluator, Scoped formula, lts::FlawDescription& flaw);

/// Returns the flaw of an error, with the line at which it happened and a caret.
lts::FlawDescription describe_error(const EvaluationError& error);

}  // namespace weft::tla
