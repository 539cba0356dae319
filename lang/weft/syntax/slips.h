#pragma once

// What the syntax alone shows to be a slip. The checks throw InputError.

#include "lang/weft/syntax/program.h"
#include "lang/weft/syntax/syntax.h"

namespace weft::weftlang {

/// Refuses a statement that cannot be reached, or that was meant to go on with the one before it.
void check_successor(const syntax::Expr& before, const syntax::Expr& statement);

/// Is it an `if` or a `for` with nothing in it?
bool is_empty_statement(const syntax::Expr& statement);
/// Is it `x = x`?
bool is_self_assignment(const syntax::Expr& statement);
/// Is it all that a rule without parameters does? That is how a step that changes nothing is written on purpose.
bool is_stuttering_rule(const syntax::Expr& statement, const Module& design);

/// Refuses a function that `variant` has added to `design`, if nothing calls it. It was meant to replace another.
void check_added_functions(const syntax::Decl& variant, const Module& design);

}  // namespace weft::weftlang
