#pragma once

#include <atomic>
#include <cstddef>
#include <limits>
#include <new>

namespace weft::tla {

/// Counts the memory that values take, on all threads. One evaluation can build more than a whole search may store.
class Allowance {
 public:
  std::size_t used() const { return used_.load(std::memory_order_relaxed); }
  void limit_to(std::size_t bytes) { most_.store(bytes, std::memory_order_relaxed); }

  /// Throws std::bad_alloc unless there is room for so many more.
  void require(std::size_t bytes) const {
    if (used() + bytes > most_.load(std::memory_order_relaxed)) throw std::bad_alloc();
  }
  void take(std::size_t bytes) { used_ += bytes; }
  void give_back(std::size_t bytes) { used_ -= bytes; }

 private:
  std::atomic<std::size_t> used_ = 0;
  std::atomic<std::size_t> most_ = std::numeric_limits<std::size_t>::max();
};

}  // namespace weft::tla
