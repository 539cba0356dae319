#include "explorer/store.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <array>
#include <type_traits>

namespace weft::explorer {
namespace {

/// Zero if free; otherwise the low bits of a state's hash, above its id plus one.
using Slot = std::uint64_t;
using Hash = std::uint64_t;
__extension__ using Product = unsigned __int128;

constexpr unsigned id_bits = 40;
constexpr Slot id_mask = (Slot{1} << id_bits) - 1;
constexpr std::size_t line_slots = 8;
constexpr double max_load = 0.75;
constexpr double last_load = 0.9;  ///< for the table that fills the budget

std::uint64_t fold(std::uint64_t a, std::uint64_t b) {
  const Product product = static_cast<Product>(a) * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

/// The table, for states of `Width` words: a constant for the narrow ones, so that loops over a state unroll.
template <class Width>
class Table {
 public:
  Table(Width width, Word* arena, Slot* slots, std::size_t size)
      : width_(width), arena_(arena), slots_(slots), size_(size) {}

  /// Memory latency is the limit, so each block takes three passes: one fetches the slots, the next the stored states
  /// that the slots name, and the last finds both in the cache. The first two have no branch to mispredict.
  std::size_t insert(States states, Segment& chunk, StateId* ids) const {
    std::array<Hash, 128> hashes;             // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::array<Slot, hashes.size()> matches;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    StateId fresh = chunk.begin;
    std::size_t done = 0;
    while (done < states.size() && fresh < chunk.end) {
      const States block = states.slice(done, hashes.size());
      const Word* const words = block.data();
      for (std::size_t i = 0; i < block.size(); ++i)
        __builtin_prefetch(&slots_[home(hashes[i] = hash(words + (i * width_)))]);
      for (std::size_t i = 0; i < block.size(); ++i) {
        matches[i] = likely_match(hashes[i]);
        __builtin_prefetch(stored(matches[i] & id_mask) - width_);
      }
      for (std::size_t i = 0; i < block.size() && fresh < chunk.end; ++i) {
        const Word* const state = words + (i * width_);
        const bool known = matches[i] != 0 && equal(stored(id_in(matches[i])), state);
        const StateId id = known ? id_in(matches[i]) : find_or_add(state, hashes[i], fresh);
        fresh += id == fresh ? 1 : 0;
        ids[done++] = id;
      }
    }
    chunk.begin = fresh;
    return done;
  }

  /// Enters states that are in the arena and known to differ.
  void enter(Segment segment) const {
    constexpr std::size_t distance = 32;
    std::array<Hash, distance> hashes{};
    for (StateId id = segment.begin; id < segment.end + distance; ++id) {
      Hash& ahead = hashes[id % distance];
      if (id >= segment.begin + distance) {
        std::size_t at = home(ahead);
        while (load(at) != 0 || claim(at, ahead, id - distance) != 0) at = next(at);
      }
      if (id < segment.end) __builtin_prefetch(&slots_[home(ahead = hash(stored(id)))], 1);
    }
  }

 private:
  Hash hash(const Word* state) const {
    // The words are mixed apart from each other, so that a wide state has no long chain of multiplications.
    Hash sum = 0;
    Word key = 0x9e3779b97f4a7c15;
    for (std::size_t i = 0; i < width_; ++i, key += 0x632be59bd9b4e019) sum += fold(state[i] ^ key, 0xd1b54a32d192ed03);
    return fold(sum, 0x8cb92ba72f3d8dd7);
  }

  /// The start of a cache line, so that most searches end in the one that was fetched.
  std::size_t home(Hash hash) const {
    return static_cast<std::size_t>(static_cast<Product>(hash) * (size_ / line_slots) >> 64U) * line_slots;
  }
  std::size_t next(std::size_t at) const { return at + 1 == size_ ? 0 : at + 1; }
  Word* stored(StateId id) const { return arena_ + (id * width_); }
  Slot load(std::size_t at) const { return std::atomic_ref(slots_[at]).load(std::memory_order_acquire); }
  static bool tagged(Slot slot, Hash hash) { return (slot ^ (hash << id_bits)) <= id_mask; }
  static StateId id_in(Slot slot) { return (slot & id_mask) - 1; }

  /// Fills a free slot. Returns zero, or what another thread put there first.
  Slot claim(std::size_t at, Hash hash, StateId id) const {
    Slot found = 0;
    std::atomic_ref(slots_[at]).compare_exchange_strong(found, (hash << id_bits) | (id + 1), std::memory_order_acq_rel);
    return found;
  }

  /// The slot of the home line whose tag fits, or zero.
  Slot likely_match(Hash hash) const {
    const std::size_t at = home(hash);
    Slot likely = 0;
#pragma GCC unroll 8
    for (std::size_t i = line_slots; i > 0; --i) {
      const Slot slot = load(at + i - 1);
      // Even odds make the compiler select rather than branch.
      likely = __builtin_expect_with_probability(static_cast<long>(tagged(slot, hash)), 1, 0.5) != 0 ? slot : likely;
    }
    return likely;
  }

  bool equal(const Word* a, const Word* b) const {
    Word difference = 0;
    for (std::size_t i = 0; i < width_; ++i) difference |= a[i] ^ b[i];
    return difference == 0;
  }

  StateId find_or_add(const Word* state, Hash hash, StateId fresh) const {
    for (std::size_t at = home(hash);; at = next(at)) {
      Slot slot = load(at);
      if (slot == 0) {
        // The state goes in before its slot does, so no reader ever waits.
        for (std::size_t i = 0; i < width_; ++i) stored(fresh)[i] = state[i];
        slot = claim(at, hash, fresh);
        if (slot == 0) return fresh;
      }
      if (tagged(slot, hash) && equal(stored(id_in(slot)), state)) return id_in(slot);
    }
  }

  Width width_;
  Word* arena_;
  Slot* slots_;
  std::size_t size_;
};

template <std::size_t Constant = 1, class Action>
auto with_width(std::size_t width, const Action& action) {
  if constexpr (Constant > 6) {
    return action(width);
  } else {
    return width == Constant ? action(std::integral_constant<std::size_t, Constant>{})
                             : with_width<Constant + 1>(width, action);
  }
}

std::size_t chunk_size(std::size_t width, std::size_t budget) {
  const std::size_t bytes = std::min<std::size_t>(budget / 256, 64U << 10U);
  return std::clamp<std::size_t>(bytes / (width * sizeof(Word)), 1, 1024);
}

}  // namespace

Store::Store(std::size_t width, Budget& budget)
    : width_(width),
      chunk_size_(chunk_size(width, budget.total())),
      budget_(budget),
      arena_(budget.total(), Region::Pages::Huge) {}

Segment Store::take_chunk() {
  const std::size_t bytes = chunk_size_ * width_ * sizeof(Word);
  if (!budget_.try_spend(bytes)) return {};
  for (StateId begin = taken_; begin + chunk_size_ <= capacity_;) {
    if (taken_.compare_exchange_weak(begin, begin + chunk_size_)) return {begin, begin + chunk_size_};
  }
  budget_.refund(bytes);
  return {};
}

std::size_t Store::insert(States states, Segment& chunk, std::span<StateId> ids) {
  return with_width(width_, [&](auto width) {
    return Table(width, arena(), table_.as<Slot>(), slots_).insert(states, chunk, ids.data());
  });
}

bool Store::grow(std::span<const Segment> stored) {
  // The table is built again from the arena, so the old one goes first and the two never add up.
  const std::size_t state_bytes = width_ * sizeof(Word);
  const std::size_t room = budget_.left() + (slots_ * sizeof(Slot)) + (taken_ * state_bytes);
  const auto most = static_cast<std::size_t>(static_cast<double>(room) /
                                             (sizeof(Slot) + (last_load * static_cast<double>(state_bytes))));
  constexpr std::size_t small = std::size_t{1} << 21U;
  const std::size_t wanted = std::max(8 * chunk_size_, slots_ * (slots_ < small ? 4 : 2));
  const std::size_t slots = std::min({wanted, most, std::size_t{id_mask}}) / line_slots * line_slots;
  const auto capacity = static_cast<std::size_t>(static_cast<double>(slots) * (slots < wanted ? last_load : max_load));
  if (capacity < taken_ + chunk_size_ || capacity <= capacity_) return false;

  replace_table(slots);
  capacity_ = capacity;
  const auto enter = [&](Segment segment) {
    with_width(width_, [&](auto width) { Table(width, arena(), table_.as<Slot>(), slots_).enter(segment); });
  };
  if (taken_ < small / 64) {
    std::ranges::for_each(stored, enter);
  } else {
    tbb::parallel_for_each(stored.begin(), stored.end(), enter);
  }
  return true;
}

void Store::seal() {
  table_ = {};
  budget_.refund(slots_ * sizeof(Slot));
  slots_ = capacity_ = 0;
}

void Store::replace_table(std::size_t slots) {
  seal();
  if (!budget_.try_spend(slots * sizeof(Slot))) throw std::bad_alloc();
  slots_ = slots;
  table_ = Region(slots * sizeof(Slot), Region::Pages::Huge);
}

}  // namespace weft::explorer
