#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "hw/schedule/optimum/strategy.h"

namespace weft::hw::schedule {

enum class Encoding : std::uint8_t { Differences, TimeIndexed };

/// The encoding that suits the instance, and about how many clauses it takes.
struct EncodingPlan {
  Encoding encoding;
  std::size_t size;
};

/// Nothing if the instance is too large for either.
std::optional<EncodingPlan> plan_encoding(const Problem& problem, Time target);

/// Asks Z3 for a schedule shorter than the best, until there is none.
std::unique_ptr<Strategy> z3_search(Board& board, Encoding encoding);

}  // namespace weft::hw::schedule
