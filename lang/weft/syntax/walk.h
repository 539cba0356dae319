#pragma once

#include <functional>

#include "lang/weft/syntax/syntax.h"

namespace weft::weftlang {

using ExprTest = std::function<bool(const syntax::Expr&)>;

/// These ask about the expressions that stand directly in something, but not in its members.
bool any_part(const syntax::Expr& expr, const ExprTest& test);
bool any_part(const syntax::Decl& decl, const ExprTest& test);
/// Asks about the expression, and all that is in it.
bool occurs_in(const syntax::Expr& expr, const ExprTest& test);

}  // namespace weft::weftlang
