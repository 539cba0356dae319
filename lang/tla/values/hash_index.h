#pragma once

#include <array>
#include <atomic>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "explorer/store/hash.h"

namespace weft::tla {

/// A hash set of numbers other than zero, which stand for things that the caller keeps. Any thread may look one up
/// without a lock, while one thread at a time adds.
class HashIndex {
 public:
  using Entry = std::uint64_t;
  /// An entry has this many bits, enough for an address. The others hold a part of its hash.
  static constexpr unsigned entry_bits = 48;

  HashIndex() { table_ = &tables_.emplace_back(16); }

  /// Returns the entry with that hash which `matches`, or else zero.
  template <class Matches>
  Entry find(explorer::Hash hash, const Matches& matches) const {
    const Table& table = *table_.load(std::memory_order_acquire);
    for (std::size_t i = hash;; ++i) {
      const Entry slot = table[i & (table.size() - 1)].load(std::memory_order_acquire);
      if (slot == 0) return 0;
      if ((slot ^ hash) >> entry_bits == 0 && matches(slot & entry_mask)) return slot & entry_mask;
    }
  }

  /// Adds an entry that is not there. `hash_of` gives the hash of any entry.
  template <class HashOf>
  void add(explorer::Hash hash, Entry entry, const HashOf& hash_of) {
    assert(entry != 0 && entry <= entry_mask);
    if (const Table& old = tables_.back(); 3 * ++size_ > 2 * old.size()) {
      Table& grown = tables_.emplace_back(old.size() * (old.size() < 1U << 20U ? 4 : 2));
      for (const Entry slot : old) {
        if (slot != 0) place(grown, hash_of(slot & entry_mask), slot & entry_mask);
      }
      table_.store(&grown, std::memory_order_release);
    }
    place(tables_.back(), hash, entry);
  }

  std::size_t bytes() const { return 2 * sizeof(Entry) * table_.load()->size(); }

 private:
  using Table = std::vector<std::atomic<Entry>>;
  static constexpr Entry entry_mask = (Entry{1} << entry_bits) - 1;

  static void place(Table& table, explorer::Hash hash, Entry entry) {
    std::size_t i = hash;
    while (table[i & (table.size() - 1)].load(std::memory_order_relaxed) != 0) ++i;
    table[i & (table.size() - 1)].store((hash & ~entry_mask) | entry, std::memory_order_release);
  }

  std::deque<Table> tables_;  ///< the old ones are kept, since a reader may still be in one
  std::atomic<const Table*> table_;
  std::size_t size_ = 0;
};

inline explorer::Hash hash_of(std::span<const std::uint64_t> words) {
  return explorer::hash_of(words.data(), words.size());
}

struct WordHash {
  std::size_t operator()(lts::Word word) const { return explorer::fold(word, 0x9e3779b97f4a7c15U); }
};
using WordPair = std::pair<lts::Word, lts::Word>;
struct WordPairHash {
  std::size_t operator()(const WordPair& key) const { return hash_of(std::array{key.first, key.second}); }
};

}  // namespace weft::tla
