#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <mutex>
#include <span>

#include "lang/tla/values/arena.h"
#include "lang/tla/values/hash_index.h"
#include "lts/state.h"

namespace weft::tla {

/// The first state that was reached with each value of a VIEW, and its parent. Any thread may use it.
class ViewTable {
 public:
  struct First {
    lts::StateView state;
    lts::StateView parent;  ///< empty for an initial state
  };

  /// Returns what is kept for the view, which is the given state if there was none.
  First add(std::span<const lts::Word> view, lts::StateView state, lts::StateView parent);
  std::size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }

 private:
  struct alignas(64) Shard {
    std::mutex mutex;
    HashIndex index;
    Arena arena;
  };

  std::array<Shard, 16> shards_;
  std::atomic<std::size_t> bytes_ = 0;
};

}  // namespace weft::tla
