#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "hw/cache/cache.h"

namespace weft::hw::cache {

/// All that lies beyond the bus: shared write-back caches that neither include nor exclude those above, then memory.
class LowerLevels {
 public:
  explicit LowerLevels(const Config& config);

  void read(Address address) { access(0, address, 0); }
  /// Writes within one line.
  void write(Address address, std::uint32_t size) { access(0, address, size); }
  /// Writes back what is dirty, and forgets all.
  void flush();

  /// Returns each level's counts of reads alone, since no processor waits for the writes.
  std::vector<Counts> counts() const;
  const MemoryTraffic& memory() const { return memory_; }

 private:
  struct Level {
    Geometry geometry;
    Cache cache;
    Counts counts;
  };

  void access(std::size_t depth, Address address, std::uint32_t written);
  void evict(std::size_t depth, TagStore::Entry entry);

  Replacement replacement_;
  std::uint64_t seed_;
  std::vector<Level> levels_;
  MemoryTraffic memory_;
};

}  // namespace weft::hw::cache
