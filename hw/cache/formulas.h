#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace weft::hw::cache {

struct AccessTime {
  std::vector<double> times;   ///< of each level, and last of memory
  std::vector<double> shares;  ///< of the accesses that each serves
  double effective = 0;        ///< if each time is the whole round trip from the processor
  double additive = 0;         ///< if each comes on top of those above
};

/// From each cache's local miss ratio, and one time more than there are caches.
AccessTime access_time(std::span<const double> miss_ratios, std::span<const double> times);

/// For each block of memory, without its state bits.
struct DirectoryCost {
  std::string_view layout;
  std::uint32_t bits = 0;
  std::uint32_t bits_per_cached_line = 0;
  double overhead = 0;  ///< `bits` over the block's
};

/// Full-map, limited and chained.
std::array<DirectoryCost, 3> directory_costs(std::uint32_t cores, std::uint32_t pointers, std::uint32_t line_size);

}  // namespace weft::hw::cache
