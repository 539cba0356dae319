#pragma once

#include <tsl/robin_map.h>

#include <cstddef>

#include "hw/cache/access.h"

namespace weft::hw::cache {

/// Programs walk memory in strides of a power of two, and the map looks only at the low bits.
struct LineHash {
  std::size_t operator()(Line line) const {
    const Line product = (line ^ (line >> 32U)) * 0x9e3779b97f4a7c15;
    return product ^ (product >> 32U);
  }
};

template <class Value>
using LineMap = tsl::robin_map<Line, Value, LineHash>;

}  // namespace weft::hw::cache
