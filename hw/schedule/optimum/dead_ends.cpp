#include "hw/schedule/optimum/dead_ends.h"

#include <algorithm>

namespace weft::hw::schedule {
namespace {

constexpr std::size_t chains_in_a_shard = std::size_t{1} << 14U;
constexpr std::size_t words_in_a_shard = std::size_t{1} << 19U;  // 256 MiB in all
constexpr int longest_search = 200;

}  // namespace

void DeadEnds::add(const Partial& partial) {
  Shard& shard = shard_of(partial);
  const std::scoped_lock lock(shard.mutex);
  const std::size_t size = 1 + partial.started.size() + (2 * partial.lanes.size());
  if (shard.chains.empty() || shard.words.size() + size > words_in_a_shard) {
    shard.chains.assign(chains_in_a_shard, 0);
    shard.words.assign(1, 0);
  }
  std::uint32_t& chain = shard.chains[partial.hash % chains_in_a_shard];
  shard.words.push_back(chain);
  chain = static_cast<std::uint32_t>(shard.words.size() - 1);
  shard.words.insert(shard.words.end(), partial.started.begin(), partial.started.end());
  for (const Lane& lane : partial.lanes) {
    shard.words.push_back(lane.left);
    shard.words.push_back(lane.task);
  }
}

bool DeadEnds::covers(const Partial& partial, std::span<const Time> left_after) {
  // Whatever completes `partial` would complete the record, if there each processor and each result comes as early.
  const auto is_ahead = [&](const std::uint64_t* record) {
    return std::ranges::all_of(partial.lanes, [&](const Lane& lane) {
      const auto left = static_cast<Time>(*record++);
      const auto task = static_cast<Task>(*record++);
      return left >= lane.left && (task == no_task || left >= std::min(left_after[task], partial.lanes.front().left));
    });
  };
  Shard& shard = shard_of(partial);
  const std::scoped_lock lock(shard.mutex);
  if (shard.chains.empty()) return false;
  std::uint64_t at = shard.chains[partial.hash % chains_in_a_shard];
  for (int tried = 0; at != 0 && tried < longest_search; ++tried, at = shard.words[at]) {
    const std::uint64_t* const set = &shard.words[at + 1];
    if (std::equal(partial.started.begin(), partial.started.end(), set) && is_ahead(set + partial.started.size()))
      return true;
  }
  return false;
}

}  // namespace weft::hw::schedule
