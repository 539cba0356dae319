#pragma once

#include <cstddef>
#include <vector>

#include "explorer/vocabulary.h"

namespace weft::explorer {

/// The states that one thread has lately passed on, in a table small enough to stay in the processor's cache.
///
/// Independent steps lead to the same state in either order, and a search takes both orders at about the same time.
/// So many successors can be dropped here, before they cost a miss in the store, a write to disk or a message.
class StateCache {
 public:
  explicit StateCache(std::size_t width) : width_(width) {}

  /// Moves the states that it does not have to the front, and returns them. All of those must go on to be stored.
  MutableStates drop_known(MutableStates states);

 private:
  MutableStates filter(MutableStates states);

  std::size_t width_;
  std::vector<Word> entries_;
  std::size_t offered_ = 0;
  std::size_t tried_ = 0;    ///< the states since the last review
  std::size_t dropped_ = 0;  ///< those of them that it had
  std::size_t rest_ = 0;     ///< the states that are to pass it by
};

}  // namespace weft::explorer
