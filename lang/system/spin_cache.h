#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "lang/ir/model.h"
#include "lts/state.h"

namespace weft::lang {

/// Remembers where a thread was lately found not to be spinning. That holds wherever the other threads are, unless it
/// asks for their positions, so one finding answers for many states.
class SpinCache {
 public:
  explicit SpinCache(const ir::Model& model) : model_(model) {}

  /// Adds a thread, whose own state lies at `offset`. Threads are numbered as they are added.
  void add_thread(ir::Bits offset, const ir::Type& own_state);

  void note_mover(std::size_t thread, lts::StateView state);
  bool has_mover(lts::StateView state);

 private:
  /// Leaves in `key_` what the thread can see of the state, and its number; returns where that belongs.
  std::span<ir::Word> entry_for(std::size_t thread, lts::StateView state);

  const ir::Model& model_;
  std::vector<lts::State> masks_;  ///< for each thread, a mask of all but the other threads' own states
  std::vector<ir::Word> key_;
  std::vector<ir::Word> entries_;
};

}  // namespace weft::lang
