#pragma once

#include <vector>

#include "lang/interpreter/evaluator.h"

namespace weft::interpreter {

/// Returns the address of the element that the variable of a loop over slots stands for.
ir::Address slot_of(Evaluator& evaluator, const ir::Loop& loop);

/// Describes the current value of a loop's variable or, for a slot, the element in it.
lts::Datum describe_variable(Evaluator& evaluator, const ir::Loop& loop);

/// Narrows a condition down to the part that decides it, through the functions that it calls, and says what that part
/// read: "x[i] < 2 is false for i = 1\nwhere x[1] = 2". `witnesses` are the variables bound already.
/// Sets the flaw's message, clause and evidence.
void explain_value(Evaluator& evaluator, const ir::Expr& condition, std::vector<lts::Datum> witnesses,
                   lts::FlawDescription& flaw);

}  // namespace weft::interpreter
