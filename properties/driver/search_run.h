#pragma once

#include <optional>

#include "properties/driver/checkpointer.h"
#include "properties/driver/decide.h"

namespace weft::properties {

struct SearchResult {
  Findings findings;         ///< what it found, which is nothing if it gave way to another search
  std::optional<Plan> next;  ///< the search that should follow, if any
};

/// Runs one search and the passes after it, within `budget` bytes. All ranks take the same way through it. There is a
/// checkpointer if there is a checkpoint. Throws std::bad_alloc.
SearchResult run_search(const CheckContext& context, const Plan& plan, std::size_t budget, Checkpointer* checkpointer);

}  // namespace weft::properties
