#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <set>
#include <tuple>
#include <vector>

#include "hw/cache/access.h"
#include "hw/cache/protocol.h"

namespace weft::hw::cache {

enum class Replacement : std::uint8_t { Lru, Fifo, Lfu, Random };

/// Which lines a cache holds, in what state, and which must go next. The cost of an operation does not grow with the
/// number of ways, but for LFU's logarithm.
class TagStore {
 public:
  using Slot = std::uint32_t;
  static constexpr Slot absent = std::numeric_limits<Slot>::max();

  struct Entry {
    Line line = 0;
    State state = State::Invalid;
  };

  TagStore(std::uint32_t sets, std::uint32_t ways, Replacement replacement, std::uint64_t seed);

  Slot size() const { return static_cast<Slot>(ways_.size()); }
  Entry at(Slot slot) const { return {ways_[slot].line, ways_[slot].state}; }

  Slot find(Line line) const {
    Slot slot = buckets_[bucket_of(line)];
    while (slot != absent && ways_[slot].line != line) slot = ways_[slot].chained;
    return slot;
  }

  /// Tells the replacement policy of a hit.
  void use(Slot slot) {
    if (replacement_ == Replacement::Lru) make_newest(slot);
    if (replacement_ == Replacement::Lfu) count_use(slot);
  }

  /// Puts in a line that is absent, and returns what it displaced.
  Entry insert(Entry entry);
  /// Sets the line's state. Invalid frees the slot.
  void set_state(Slot slot, State state) {
    ways_[slot].state = state;
    if (state == State::Invalid) release(slot);
  }

 private:
  /// The ways of a set form a ring by age, with the free ones oldest.
  struct Way {
    Line line = 0;
    Slot older = 0;
    Slot newer = 0;
    Slot chained = absent;  ///< the next in its bucket
    std::uint32_t set = 0;
    State state = State::Invalid;
  };
  /// A line's rank under LFU: uses since the fill, then the time of the last.
  using Rank = std::pair<std::uint64_t, std::uint64_t>;
  struct Ranks {
    Rank now;
    Rank filed;
  };

  std::size_t bucket_of(Line line) const { return LineHash::spread(line) >> bucket_shift_; }
  std::uint32_t set_of(Line line) const {
    return static_cast<std::uint32_t>((sets_ & (sets_ - 1)) == 0 ? line & (sets_ - 1) : line % sets_);
  }

  void make_newest(Slot slot) {
    Way& way = ways_[slot];
    Slot& newest = newest_[way.set];
    if (slot == newest) return;
    ways_[way.older].newer = way.newer;
    ways_[way.newer].older = way.older;
    way.older = newest;
    way.newer = ways_[newest].newer;
    ways_[way.newer].older = slot;
    ways_[newest].newer = slot;
    newest = slot;
  }
  void count_use(Slot slot) { ranks_[slot].now = {ranks_[slot].now.first + 1, ++clock_}; }
  void unchain(Slot slot);
  void release(Slot slot);
  void file(Slot slot);
  Slot victim(std::uint32_t set);

  std::uint32_t sets_;
  std::uint32_t associativity_;
  Replacement replacement_;
  std::vector<Way> ways_;
  std::vector<Slot> newest_;
  /// A hash table of the lines held. It is kept sparse, which makes its branches predictable: a scan of a set is
  /// slower.
  std::vector<Slot> buckets_;
  int bucket_shift_ = 0;
  std::mt19937_64 random_;
  std::uint64_t clock_ = 0;
  std::vector<Ranks> ranks_;
  /// The slots by set and by rank as filed. Ranks only rise, so a hit need not file its line again.
  std::set<std::tuple<std::uint32_t, Rank, Slot>> by_rank_;
};

}  // namespace weft::hw::cache
