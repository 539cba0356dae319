#pragma once

#include <cstddef>

#include "explorer/manifest.h"
#include "properties/check.h"

namespace weft::properties {

/// Throws explorer::Refusal for options that do not go together or with the System's properties, and if the ranks
/// were given different work.
void admit(explorer::System& system, const CheckOptions& options);

/// What a checkpoint must have been made with.
explorer::Identity identity_of(explorer::System& system, const CheckOptions& options);

/// The bytes for a search, once the program and its compiler have had their share. It makes the spill folder, and
/// throws explorer::Refusal if that cannot be written.
std::size_t search_budget(const CheckOptions& options);

}  // namespace weft::properties
