#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <span>

#include "explorer/store/hash.h"

namespace weft::explorer {

/// The size of a table is a multiple of this.
constexpr std::size_t table_granule = 16;

/// A view of the Store's lock-free hash table, for states of `Width` words.
///
/// A Slot is zero if free, and never changes once filled. It holds a state's id plus one in its low `id_bits`, and
/// above that a tag: bits of the state's hash.
template <class Width, class Slot>
class Table {
 public:
  Table(Width width, Word* arena, std::span<Slot> slots, unsigned id_bits)
      : width_(width),
        arena_(arena),
        slots_(slots.data()),
        groups_(slots.size() / group_slots),
        id_mask_((Slot{1} << id_bits) - 1) {
    assert(!slots.empty() && slots.size() % table_granule == 0);
  }

  /// Inserts as Store::insert() does. Memory latency and mispredicted branches are the limits, so states go in blocks:
  /// while one block's slots are fetched, the block before has the stored states fetched that its slots name, and the
  /// one before that finds both in the cache. Only what is then still unknown meets a branch.
  [[gnu::always_inline]] std::size_t insert(States states, Segment& chunk, StateId* ids) const {
    constexpr std::size_t block = 32;
    constexpr std::size_t ring = 4 * block;
    std::array<Key, ring> keys;              // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::array<const Word*, ring> matches;   // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::array<std::size_t, block> unknown;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const auto state = [words = states.data(), width = width_](std::size_t i) { return words + (i * width); };
    StateId fresh = chunk.begin;
    for (std::size_t located = 0, matched = 0, done = 0; done < states.size();) {
      const std::size_t to_compare = matched;
      for (const std::size_t end = located; matched < end; ++matched) {
        // With no match, the state is later compared with itself, and that is not believed.
        const Slot match = likely_match(keys[matched % ring]);
        ids[matched] = StateId{match} - 1;
        __builtin_prefetch(matches[matched % ring] =
                               pick(match != 0, stored(match - (match != 0 ? 1 : 0)), state(matched)));
      }
      for (const std::size_t end = std::min(located + block, states.size()); located < end; ++located)
        __builtin_prefetch(slots_ + (keys[located % ring] = key_of(state(located))).home);

      std::size_t count = 0;
      for (; done < to_compare; ++done) {
        unknown[count] = done;
        const Word* const rival = matches[done % ring];
        count += static_cast<std::size_t>(rival == state(done)) |
                 static_cast<std::size_t>(!same_words(rival, state(done), width_));
      }
      for (const std::size_t i : std::span(unknown).first(count)) {
        if (fresh == chunk.end) {
          chunk.begin = fresh;
          return i;
        }
        ids[i] = find_or_add(state(i), keys[i % ring], fresh);
        fresh += ids[i] == fresh ? 1 : 0;
      }
    }
    chunk.begin = fresh;
    return states.size();
  }

  /// Enters states that are in the arena and known to differ.
  [[gnu::always_inline]] void enter(Segment segment) const {
    constexpr std::size_t distance = 32;
    std::array<Key, distance> keys{};
    for (StateId id = segment.begin; id < segment.end + distance; ++id) {
      Key& key = keys[id % distance];
      if (id >= segment.begin + distance) {
        std::size_t at = next_like(key.home, 0, ~Slot{0});
        while (claim(at, key, id - distance) != 0) at = next_like(at, 0, ~Slot{0});
      }
      if (id < segment.end) __builtin_prefetch(slots_ + (key = key_of(stored(id))).home, 1);
    }
  }

 private:
  struct Key {
    std::size_t home;
    Slot tag;
  };
  using Lanes [[gnu::vector_size(16)]] = Slot;
  static constexpr std::size_t lanes = 16 / sizeof(Slot);
  /// A search starts at the first slot of a cache line, so that most end in the one that was fetched.
  static constexpr std::size_t group_slots = 64 / sizeof(Slot);

  /// Even odds make the compiler select rather than branch.
  static const Word* pick(bool first, const Word* a, const Word* b) {
    return __builtin_expect_with_probability(static_cast<long>(first), 1, 0.5) != 0 ? a : b;
  }

  Key key_of(const Word* state) const {
    const Hash hash = hash_of(state, width_);
    // The home takes the high bits, so the tag takes the low.
    return {scaled(hash, groups_) * group_slots, static_cast<Slot>(hash << ((8 * sizeof(Slot)) - 32)) & ~id_mask_};
  }
  Word* stored(StateId id) const { return arena_ + (id * width_); }
  Slot load(std::size_t at) const { return std::atomic_ref(slots_[at]).load(std::memory_order_acquire); }

  /// Fills a free slot. Returns zero, or what another thread put there first.
  Slot claim(std::size_t at, Key key, StateId id) const {
    assert(id < id_mask_);
    Slot found = 0;
    std::atomic_ref(slots_[at])
        .compare_exchange_strong(found, key.tag | static_cast<Slot>(id + 1), std::memory_order_acq_rel);
    return found;
  }

  /// Returns a bit for each slot of the group that is free, or has `tag` in the bits of `mask`.
  ///
  /// Other threads may fill slots meanwhile. That is harmless: a slot that is ruled out stays so, and any other is
  /// loaded again, atomically, before it is believed.
  [[gnu::no_sanitize_thread]] unsigned candidates(std::size_t group, Slot tag, Slot mask) const {
    Lanes found{};
#pragma GCC unroll 8
    for (std::size_t first = 0; first < group_slots; first += lanes) {
      Lanes slots;
      std::memcpy(&slots, slots_ + group + first, sizeof slots);
      Lanes bits{};
      for (std::size_t lane = 0; lane < lanes; ++lane) bits[lane] = Slot{1} << (first + lane);
      found |= bits & (((slots & mask) == tag) | (slots == 0));
    }
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(found);
    const std::uint64_t both = halves[0] | halves[1];
    return static_cast<unsigned>(both | (both >> 32U));
  }

  /// Returns the first of the candidates from slot `at` on.
  std::size_t next_like(std::size_t at, Slot tag, Slot mask) const {
    for (;; at = (at | (group_slots - 1)) + 1) {
      if (at == groups_ * group_slots) at = 0;
      const unsigned found = candidates(at / group_slots * group_slots, tag, mask) >> (at % group_slots);
      if (found != 0) return at + std::countr_zero(found);
    }
  }

  /// Returns the id plus one in the first slot of the home group whose tag fits, or zero. A full group without one
  /// gives its last slot, and the comparison then fails.
  Slot likely_match(Key key) const {
    return load(key.home + std::countr_zero(candidates(key.home, key.tag, ~id_mask_) | (1U << (group_slots - 1)))) &
           id_mask_;
  }

  StateId find_or_add(const Word* state, Key key, StateId fresh) const {
    for (std::size_t at = key.home;; ++at) {
      at = next_like(at, key.tag, ~id_mask_);
      Slot slot = load(at);
      if (slot == 0) {
        // The state goes in before its slot does, so no reader ever waits.
        copy_words(state, stored(fresh), width_);
        slot = claim(at, key, fresh);
        if (slot == 0) return fresh;
      }
      if (same_words(stored((slot & id_mask_) - 1), state, width_)) return (slot & id_mask_) - 1;
    }
  }

  Width width_;
  Word* arena_;
  Slot* slots_;
  std::size_t groups_;
  Slot id_mask_;
};

}  // namespace weft::explorer
