#pragma once

#include <cstddef>
#include <string>

#include "explorer/checkpoint/manifest.h"
#include "properties/check.h"

namespace weft::properties {

/// Makes the folders that a search needs, and returns its bytes: what the program and its compiler leave. Throws
/// explorer::Refusal for options that do not go together or with the System's properties, for a folder that cannot be
/// written, and if the ranks were given different work.
std::size_t admit(explorer::System& system, const CheckOptions& options);

/// What a checkpoint must have been made with.
explorer::Identity identity_of(const CheckOptions& options);

/// Where each variable lies in a state. Format 1 has the checksum of this very text.
std::string layout_of(explorer::System& system);

/// Of all that the states, steps and properties in a checkpoint stand for.
std::string digest_of(explorer::System& system, const CheckOptions& options);

}  // namespace weft::properties
