#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include "hw/cache/protocol.h"

namespace weft::hw::cache {

enum class Outcome : std::uint8_t { Compulsory, Capacity, Conflict, TrueSharing, FalseSharing, Hit };
constexpr std::size_t miss_classes = static_cast<std::size_t>(Outcome::Hit);

/// The accesses to one cache, by outcome.
struct Counts {
  std::array<std::uint64_t, miss_classes + 1> outcomes{};

  std::uint64_t& operator[](Outcome outcome) { return outcomes[static_cast<std::size_t>(outcome)]; }
  std::uint64_t operator[](Outcome outcome) const { return outcomes[static_cast<std::size_t>(outcome)]; }
  Counts& operator+=(const Counts& other) {
    for (std::size_t i = 0; i < outcomes.size(); ++i) outcomes[i] += other.outcomes[i];
    return *this;
  }
  bool operator==(const Counts&) const = default;

  std::uint64_t accesses() const { return std::accumulate(outcomes.begin(), outcomes.end(), std::uint64_t{0}); }
  std::uint64_t hits() const { return (*this)[Outcome::Hit]; }
  std::uint64_t misses() const { return accesses() - hits(); }
  double miss_ratio() const {
    return accesses() == 0 ? 0 : static_cast<double>(misses()) / static_cast<double>(accesses());
  }
};

/// The traffic on the bus below the first level.
struct BusTraffic {
  std::array<std::uint64_t, message_kinds> messages{};
  std::uint64_t write_backs = 0;     ///< the write-backs of dirty lines, when evicted or when the protocol demands it
  std::uint64_t cache_to_cache = 0;  ///< lines that another cache supplied
  std::uint64_t invalidations = 0;   ///< copies lost
  std::uint64_t bytes = 0;           ///< the bytes of data

  std::uint64_t operator[](Message message) const { return messages[static_cast<std::size_t>(message)]; }
  bool operator==(const BusTraffic&) const = default;
};

struct MemoryTraffic {
  std::uint64_t reads = 0;
  std::uint64_t writes = 0;

  bool operator==(const MemoryTraffic&) const = default;
};

}  // namespace weft::hw::cache
