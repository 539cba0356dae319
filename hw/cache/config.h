#pragma once

#include <cstdint>
#include <vector>

#include "hw/cache/protocol.h"
#include "hw/cache/tag_store.h"

namespace weft::hw::cache {

struct Geometry {
  static constexpr std::uint32_t max_line = 4096;
  static constexpr std::uint32_t fully_associative = 0;

  std::uint64_t size = std::uint64_t{32} << 10;
  std::uint32_t ways = 8;
  std::uint32_t line = 64;

  std::uint64_t lines() const { return size / line; }
  std::uint32_t associativity() const { return ways == fully_associative ? static_cast<std::uint32_t>(lines()) : ways; }
  std::uint32_t sets() const { return static_cast<std::uint32_t>(lines() / associativity()); }
  bool is_whole() const {
    return size > 0 && size % (std::uint64_t{line} * (ways == fully_associative ? 1 : ways)) == 0;
  }
};

/// What becomes of instruction fetches.
enum class Instructions : std::uint8_t {
  Skip,
  Unified,  ///< they share the first level with data
  Split,    ///< they have a first level of their own, of the same geometry
};

/// Each core has a first level to itself, and all share the levels below.
struct Config {
  /// The limit on the lines of all caches together.
  static constexpr std::uint64_t max_lines = std::uint64_t{1} << 24;

  std::vector<Geometry> levels{Geometry{}};
  Replacement replacement = Replacement::Lru;
  std::uint64_t seed = 1;
  Protocol protocol = protocol_named("mesi");
  Instructions instructions = Instructions::Skip;

  std::uint64_t lines(std::uint64_t cores) const;
  /// Throws InputError.
  void validate() const;
};

}  // namespace weft::hw::cache
