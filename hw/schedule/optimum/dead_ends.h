#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "hw/schedule/task_graph.h"

namespace weft::hw::schedule {

/// Partial schedules without delays that could not be completed, shared by all threads and all targets. One that has
/// started the same tasks, and is nowhere ahead of one of these, cannot be completed either. When full, it forgets.
class DeadEnds {
 public:
  /// How a processor stands when the next task can start.
  struct Lane {
    Time left = 0;  ///< from when it is free until the target
    Task task = 0;  ///< what runs until then, if anything waits for it
  };
  static constexpr Task no_task = -1;

  /// The sets of all are equally long, as are the lanes, which come in the order that they are free.
  struct Partial {
    std::span<const std::uint64_t> started;
    std::uint64_t hash;  ///< of that set
    std::span<const Lane> lanes;
  };

  void add(const Partial& partial);
  /// `left_after` has, for each task started, the time from its end to the target.
  bool covers(const Partial& partial, std::span<const Time> left_after);

 private:
  /// A record is the position of the next in its chain, the set, and two words for each lane.
  struct Shard {
    std::mutex mutex;
    std::vector<std::uint32_t> chains;
    std::vector<std::uint64_t> words;
  };

  Shard& shard_of(const Partial& partial) { return shards_[partial.hash >> 58U]; }

  std::array<Shard, 64> shards_;
};

}  // namespace weft::hw::schedule
