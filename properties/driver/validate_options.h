#pragma once

#include "properties/context.h"

namespace weft::properties {

/// Throws explorer::Refusal for options that do not go together or with the System's properties, and if the ranks were
/// given different work.
void validate_options(const CheckContext& context);

/// Makes the folders that a search needs, and returns its bytes: what the program and its compiler leave. Throws
/// explorer::Refusal for a folder that cannot be written.
std::size_t memory_budget(const CheckContext& context);

}  // namespace weft::properties
