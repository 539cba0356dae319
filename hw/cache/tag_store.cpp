#include "hw/cache/tag_store.h"

#include <bit>
#include <utility>

namespace weft::hw::cache {

TagStore::TagStore(std::uint32_t sets, std::uint32_t ways, Replacement replacement, std::uint64_t seed)
    : sets_(sets), associativity_(ways), replacement_(replacement), random_(seed) {
  // A large table would only miss in the host's own caches.
  const std::size_t lines = std::bit_ceil(sets * ways);
  buckets_.assign(lines * (lines <= 4096 ? 16 : 2), absent);
  bucket_shift_ = 64 - std::countr_zero(buckets_.size());
  ways_.reserve(sets * ways);
  for (std::uint32_t set = 0; set < sets; ++set) {
    const Slot first = set * ways;
    newest_.push_back(first + ways - 1);
    for (Slot way = 0; way < ways; ++way)
      ways_.push_back({.older = first + ((way + ways - 1) % ways), .newer = first + ((way + 1) % ways), .set = set});
  }
  if (replacement == Replacement::Lfu) ranks_.resize(ways_.size());
}

[[gnu::flatten]] TagStore::Entry TagStore::insert(Entry entry) {
  const Slot slot = victim(set_of(entry.line));
  const Entry displaced = at(slot);
  if (displaced.state != State::Invalid) unchain(slot);
  ways_[slot].chained = std::exchange(buckets_[bucket_of(entry.line)], slot);
  ways_[slot].line = entry.line;
  ways_[slot].state = entry.state;
  make_newest(slot);
  if (replacement_ == Replacement::Lfu) {
    ranks_[slot].now = {1, ++clock_};
    file(slot);
  }
  return displaced;
}

void TagStore::unchain(Slot slot) {
  Slot* link = &buckets_[bucket_of(ways_[slot].line)];
  while (*link != slot) link = &ways_[*link].chained;
  *link = ways_[slot].chained;
}

void TagStore::release(Slot slot) {
  unchain(slot);
  // In a ring, the newest becomes the oldest by a turn of one.
  make_newest(slot);
  newest_[ways_[slot].set] = ways_[slot].older;
}

[[gnu::noinline]] void TagStore::file(Slot slot) {
  Ranks& ranks = ranks_[slot];
  by_rank_.erase({ways_[slot].set, ranks.filed, slot});
  ranks.filed = ranks.now;
  by_rank_.emplace(ways_[slot].set, ranks.filed, slot);
}

TagStore::Slot TagStore::victim(std::uint32_t set) {
  const Slot oldest = ways_[newest_[set]].newer;
  if (ways_[oldest].state == State::Invalid) return oldest;
  if (replacement_ == Replacement::Random)
    return (set * associativity_) + static_cast<Slot>(random_() % associativity_);
  while (replacement_ == Replacement::Lfu) {
    const Slot least = std::get<2>(*by_rank_.lower_bound({set, {}, 0}));
    if (ranks_[least].filed == ranks_[least].now) return least;
    file(least);
  }
  return oldest;
}

}  // namespace weft::hw::cache
