#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "explorer/memory.h"
#include "explorer/store/arena.h"
#include "explorer/vocabulary.h"

namespace weft::explorer {

/// The exact visited set in memory. States lie in an Arena, in the order found, and keep their ids. A lock-free Table
/// with one slot for each state finds them; full states, or their full codes, are compared.
///
/// A thread takes ids a chunk at a time. Chunks are handed out only while the table has room for all that they could
/// hold, so an insertion never meets a full table.
class Store {
 public:
  /// Throws std::bad_alloc if the budget cannot be reserved.
  Store(std::size_t width, Budget& budget, Compression compression = Compression::Auto);

  /// Returns the states of a segment, which are valid until the buffer changes or the store grows.
  States read(Segment segment, std::vector<Word>& buffer) const { return arena_.read(segment, buffer); }

  /// Returns unused ids for one thread, or none if the store must grow first.
  Segment take_chunk();

  /// Adds the states that are new, taking their ids from the front of `chunk`, and writes every state's id to `ids`.
  /// Stops when the chunk is used up, and returns how many states were dealt with: none if the store must grow first.
  /// Threads may do this at once.
  std::size_t insert(States states, Segment& chunk, std::span<StateId> ids);

  /// Makes room, by a larger table or by compression. `stored` must list every state, and nobody may use the store
  /// meanwhile. Returns false if the budget allows no more; the store is then sealed.
  bool grow(std::vector<Segment> stored);

  /// Will it have to grow soon?
  bool is_nearly_full() const;
  /// Makes a store that is nearly crowded give no more chunks until it has grown.
  void grow_early();

  /// Frees the table; the states can still be read.
  void seal();

  /// Returns one more than any id.
  StateId id_bound() const { return arena_.taken(); }
  bool is_compressed() const { return arena_.collapse() != nullptr; }

 private:
  struct Shape {
    std::size_t slots = 0;
    std::size_t capacity = 0;  ///< the states that it may hold
    bool narrow = false;       ///< a slot has 32 bits, not 64

    std::size_t bytes() const { return slots * (narrow ? 4 : 8); }
  };

  template <class Action>
  auto with_table(const Action& action) const;
  StateId id_limit() const { return std::min(shape_.capacity, next_review_); }
  StateId needed_ids() const { return std::max(id_bound() + chunk_size_, wanted_ids_); }
  bool has_room_for_chunk() const;
  bool make_room_for_values(std::span<const Segment> stored);
  /// Compresses, or compresses anew, if the store would shrink to this share.
  bool compress(std::span<const Segment> stored, double share);
  void review_compression(std::span<const Segment> stored);
  bool build_table(std::span<const Segment> stored, std::size_t wanted);
  Shape affordable(std::size_t wanted) const;

  std::size_t chunk_size_;
  Compression compression_;
  Budget& budget_;
  std::size_t reserve_;  ///< the part of the budget that is left for the search's own lists
  Arena arena_;
  Region table_;
  Shape shape_;
  StateId next_review_ = 0;  ///< the number of ids at which compression is next considered
  StateId wanted_ids_ = 0;
};

}  // namespace weft::explorer
