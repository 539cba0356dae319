#pragma once

#include "properties/context.h"

namespace weft::properties {

/// Explores the system and decides its properties. The verdict does not depend on the number of threads or ranks.
/// Throws std::logic_error, rather than give a verdict, if a counterexample does not replay; and explorer::Refusal
/// for options that cannot be followed.
Verdict check(const CheckContext& context);

inline Verdict check(explorer::System& system, CheckOptions options, explorer::Control& control,
                     Environment environment = {}) {
  return check(CheckContext(system, std::move(options), control, std::move(environment)));
}

}  // namespace weft::properties
