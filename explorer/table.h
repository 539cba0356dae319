#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <span>

#include "explorer/hash.h"

namespace weft::explorer {

/// A view of the Store's lock-free hash table, for states of `Width` words.
///
/// A Slot is zero if free. Otherwise it holds a state's id plus one in its low `id_bits`, and above that a tag: the
/// low bits of the state's hash.
template <class Width, class Slot>
class Table {
 public:
  /// A search starts at the first slot of a group, so that most end within one cache line.
  static constexpr std::size_t group = 8;

  Table(Width width, Word* arena, std::span<Slot> slots, unsigned id_bits)
      : width_(width), arena_(arena), slots_(slots), id_bits_(id_bits), id_mask_((Slot{1} << id_bits) - 1) {}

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
        __builtin_prefetch(&slots_[home(hashes[i] = hash_of(words + (i * width_), width_))]);
      for (std::size_t i = 0; i < block.size(); ++i) {
        matches[i] = likely_match(hashes[i]);
        __builtin_prefetch(stored(matches[i] & id_mask_) - width_);
      }
      for (std::size_t i = 0; i < block.size() && fresh < chunk.end; ++i) {
        const Word* const state = words + (i * width_);
        const bool known = matches[i] != 0 && same_words(stored(id_in(matches[i])), state, width_);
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
      if (id < segment.end) __builtin_prefetch(&slots_[home(ahead = hash_of(stored(id), width_))], 1);
    }
  }

 private:
  std::size_t home(Hash hash) const { return scaled(hash, slots_.size() / group) * group; }
  std::size_t next(std::size_t at) const { return at + 1 == slots_.size() ? 0 : at + 1; }
  Word* stored(StateId id) const { return arena_ + (id * width_); }
  Slot load(std::size_t at) const { return std::atomic_ref(slots_[at]).load(std::memory_order_acquire); }
  Slot tag(Hash hash) const { return static_cast<Slot>(hash << id_bits_); }
  bool tagged(Slot slot, Hash hash) const { return (slot ^ tag(hash)) <= id_mask_; }
  StateId id_in(Slot slot) const { return (slot & id_mask_) - 1; }

  /// Fills a free slot. Returns zero, or what another thread put there first.
  Slot claim(std::size_t at, Hash hash, StateId id) const {
    Slot found = 0;
    std::atomic_ref(slots_[at])
        .compare_exchange_strong(found, tag(hash) | static_cast<Slot>(id + 1), std::memory_order_acq_rel);
    return found;
  }

  /// The slot of the home group whose tag fits, or zero.
  Slot likely_match(Hash hash) const {
    const std::size_t at = home(hash);
    Slot likely = 0;
#pragma GCC unroll 8
    for (std::size_t i = group; i > 0; --i) {
      const Slot slot = load(at + i - 1);
      // Even odds make the compiler select rather than branch.
      likely = __builtin_expect_with_probability(static_cast<long>(tagged(slot, hash)), 1, 0.5) != 0 ? slot : likely;
    }
    return likely;
  }

  StateId find_or_add(const Word* state, Hash hash, StateId fresh) const {
    for (std::size_t at = home(hash);; at = next(at)) {
      Slot slot = load(at);
      if (slot == 0) {
        // The state goes in before its slot does, so no reader ever waits.
        copy_words(state, stored(fresh), width_);
        slot = claim(at, hash, fresh);
        if (slot == 0) return fresh;
      }
      if (tagged(slot, hash) && same_words(stored(id_in(slot)), state, width_)) return id_in(slot);
    }
  }

  Width width_;
  Word* arena_;
  std::span<Slot> slots_;
  unsigned id_bits_;
  Slot id_mask_;
};

}  // namespace weft::explorer
