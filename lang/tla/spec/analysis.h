#pragma once

#include <cstddef>

#include "lang/tla/spec/spec.h"

namespace weft::tla {

/// Fills in what each expression depends on, and what it costs. It also adds operands that share those written: to
/// `[A]_v` its negation, and to `WF_v(A)` and `SF_v(A)` first `<<A>>_v` and then `ENABLED <<A>>_v`.
void analyse(Spec& spec);

/// Returns the number of entries that an expression adds to the environment of one of its operands.
std::size_t entries_for(const Expr& expr, std::size_t operand);

/// Returns a part that makes it an action, if there is sure to be one.
const Expr* prime_in(const Expr& expr);

/// Is it `TLCGet("level")`?
bool is_level_of_state(const Spec& spec, const Expr& expr);

}  // namespace weft::tla
