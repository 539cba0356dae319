#pragma once

#include <tsl/robin_map.h>

#include <cstddef>
#include <cstdint>

#include "hw/cache/access.h"

namespace weft::hw::cache {

struct LineHash {
  /// Fibonacci hashing, which spreads strides well. The high bits are the good ones.
  static std::uint64_t spread(Line line) { return line * 0x9e3779b97f4a7c15; }
  std::size_t operator()(Line line) const { return spread(line ^ (line >> 32U)) >> 32U; }
};

template <class Value>
using LineMap = tsl::robin_map<Line, Value, LineHash>;

}  // namespace weft::hw::cache
