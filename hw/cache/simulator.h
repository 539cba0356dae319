#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "hw/cache/cache.h"
#include "hw/cache/lower_levels.h"
#include "hw/cache/sharing.h"

namespace weft::hw::cache {

struct CoreCounts {
  Core core = 0;
  Counts counts;
};

struct Statistics {
  Counts reads;  ///< the counts of reads, with fetches, if the first level is unified
  Counts writes;
  Counts fetches;  ///< the counts of the instruction cache, if there is one
  std::uint64_t fetches_skipped = 0;
  std::vector<CoreCounts> cores;  ///< the counts of the cores that the trace names
  std::vector<Counts> lower_levels;
  BusTraffic bus;
  MemoryTraffic memory;
  std::vector<SharedLine> false_shared;

  /// Returns the counts of all cores' first levels.
  Counts total() const { return Counts(reads) += writes; }
};

/// The caches of all cores on one atomic bus. An access counts once, as a miss if any line that it touches is one.
class Simulator {
 public:
  /// The configuration must be valid.
  explicit Simulator(Config config);

  const Config& config() const { return config_; }

  /// Throws InputError if a new core's cache would pass Config::max_lines.
  void run(std::span<const Access> accesses);
  Statistics statistics(std::size_t false_shared_lines) const;

 private:
  struct Node {
    Core core = 0;
    Cache cache;
    Counts reads;
    Counts writes;
  };
  class Bus;

  Node& add_core(Core core);
  Outcome access(Node& node, const Access& access);
  /// Accesses one line of an access. It `counts` if no earlier one has missed.
  Outcome touch(Node& node, Line line, Offsets offsets, Operation operation, bool counts);
  void serve(Node& node, Cache::Slot slot, Line line, Offsets offsets, Operation operation);
  Outcome miss(Node& node, Line line, Offsets offsets, Operation operation, bool counts);
  Outcome fetch(const Access& access);
  void read_below(Line line);
  void write_back(Line line, bool on_bus_already);
  void evict(TagStore::Entry entry);
  void flush();
  Cache empty_cache(Core core) const;

  Config config_;
  std::uint32_t line_size_;
  int line_bits_;
  std::vector<std::unique_ptr<Node>> nodes_;
  std::vector<Node*> by_core_ = std::vector<Node*>(max_cores);
  std::unique_ptr<Cache> instructions_;
  LowerLevels below_;
  Sharing sharing_;
  Statistics statistics_;
};

}  // namespace weft::hw::cache
