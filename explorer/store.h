#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "explorer/memory.h"
#include "explorer/state.h"

namespace weft::explorer {

/// The states with ids in [begin, end).
struct Segment {
  StateId begin = 0;
  StateId end = 0;

  std::size_t size() const { return end - begin; }
};

/// The exact set of states seen. They lie in an arena, in the order found, and never move. A lock-free table with
/// one word for each state, holding part of its hash and its id, finds them; full states are compared.
///
/// A thread takes the arena a chunk at a time. Chunks are handed out only while the table has room for all that
/// they could hold, so an insertion never meets a full table.
class Store {
 public:
  /// Throws std::bad_alloc if the budget cannot be reserved.
  Store(std::size_t width, Budget& budget);

  States operator[](Segment segment) const { return {arena() + (segment.begin * width_), segment.size(), width_}; }
  StateView operator[](StateId id) const { return {arena() + (id * width_), width_}; }

  /// Unused ids for one thread; none if the table must grow first or memory is spent.
  Segment take_chunk();

  /// Adds the states that are new, taking their ids from the front of `chunk`, and writes every state's id to `ids`.
  /// Stops when the chunk is used up, and returns how many states were dealt with. Threads may do this at once.
  std::size_t insert(States states, Segment& chunk, std::span<StateId> ids);

  /// Makes room for more chunks by building a larger table of `stored`, which must list every state.
  /// False if the budget allows no more. Nobody may insert meanwhile.
  bool grow(std::span<const Segment> stored);

  /// Frees the table; the states can still be read.
  void seal();

  /// One more than any id.
  StateId id_bound() const { return taken_; }

 private:
  Word* arena() const { return arena_.as<Word>(); }
  void replace_table(std::size_t slots);

  std::size_t width_;
  std::size_t chunk_size_;
  Budget& budget_;
  Region arena_;
  Region table_;
  std::size_t slots_ = 0;
  std::size_t capacity_ = 0;  ///< the states that the table may hold
  alignas(64) std::atomic<StateId> taken_ = 0;
};

}  // namespace weft::explorer
