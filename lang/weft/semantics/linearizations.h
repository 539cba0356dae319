#pragma once

#include <span>
#include <utility>
#include <vector>

#include "lang/builders/rules.h"
#include "lang/weft/semantics/operations.h"

namespace weft::weftlang {

/// Makes of a spec's submodel, which has its variables and its initial steps, an ir::Specifications::Linearizable.
/// `operations` are the spec's own, each with its code, and `actors` all that invoke anything.
void add_linearization_rules(const Code& code, ir::Model& spec, const OperationTypes& types,
                             std::span<const std::pair<const Operation*, const ir::Function*>> operations,
                             std::span<const Actor* const> actors);

}  // namespace weft::weftlang
