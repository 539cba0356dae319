#pragma once

#include <string>

#include "lang/tla/spec/spec.h"

namespace weft::tla {

/// Returns an S-expression, such as `(plus $x (F #0))`. `$x` is a variable, `@a` a model value, `#0` the top of the
/// environment, and `F^2` a call that first pops two entries.
std::string print(const Spec& spec, const Expr& expr);

/// Returns all that bears on what the spec means, and no path or position. Specs that print alike behave alike.
std::string print(const Spec& spec);

}  // namespace weft::tla
