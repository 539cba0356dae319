#pragma once

#include <cstdint>
#include <optional>

#include "hw/pipeline/assembly/program.h"

namespace weft::hw::pipeline {

/// What ends a counted loop. Each round adds `step` to `reg`, and the loop goes on while `reg + seen`, taken at the
/// start of the round, has not reached `limit + limit_offset`.
struct Counter {
  enum class End : std::uint8_t { Equal, AtOrPast, Past };

  Register reg = Register::Zero;
  std::int64_t step = 0;
  std::int64_t seen = 0;
  Register limit = Register::Zero;  ///< the loop does not change it
  std::int64_t limit_offset = 0;
  End end = End::Equal;
  bool is_unsigned = false;

  /// Add this to the distance from `reg` to `limit` at the start of a round: the whole steps in it are the rounds left.
  std::int64_t distance_offset() const;
};

std::optional<Counter> find_counter(const Block& loop);

/// Returns how many rounds the loop makes, if the code before it shows that.
std::optional<std::int64_t> count_trips(const Program& program, const Block& loop);

}  // namespace weft::hw::pipeline
