#pragma once

#include <tsl/robin_map.h>

#include <cstddef>
#include <cstdint>

namespace weft::hw::cache {

using Address = std::uint64_t;
/// An address divided by the size of a line.
using Line = std::uint64_t;
using Core = std::uint16_t;

constexpr unsigned max_cores = 1024;

/// One record of a trace.
struct Access {
  enum class Kind : std::uint8_t {
    Read,
    Write,
    Modify,  ///< a read and then a write, by one instruction
    Fetch,   ///< of an instruction
    Flush,   ///< of all caches; it has no address
  };
  static constexpr std::uint32_t max_size = 1U << 16U;

  Address address = 0;
  std::uint32_t size = 1;
  Core core = 0;
  Kind kind = Kind::Read;

  Address last_byte() const { return address + (size - 1); }
  bool operator==(const Access&) const = default;
};

/// Some of the bytes of a line.
struct Offsets {
  std::uint32_t first = 0;
  std::uint32_t last = 0;

  std::uint32_t size() const { return last - first + 1; }
  bool operator==(const Offsets&) const = default;
};

struct LineHash {
  /// Hashes by Fibonacci's method, whose high bits spread strides well. With lts::mix a trace takes a fifth longer.
  static std::uint64_t spread(Line line) { return line * 0x9e3779b97f4a7c15; }
  std::size_t operator()(Line line) const { return spread(line ^ (line >> 32U)) >> 32U; }
};

template <class Value>
using LineMap = tsl::robin_map<Line, Value, LineHash>;

}  // namespace weft::hw::cache
