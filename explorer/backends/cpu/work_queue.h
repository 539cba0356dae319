#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <utility>
#include <vector>

namespace weft::explorer {

/// Gives each of its hands to one thread, in order.
template <class Hand>
class WorkQueue {
 public:
  /// Not while it deals.
  void load(std::vector<Hand> tasks, std::size_t taken = 0) {
    tasks_ = std::move(tasks);
    next_ = taken;
  }

  /// An empty hand once all are dealt.
  Hand take() {
    if (left() == 0) return {};
    const std::size_t position = next_.fetch_add(1, std::memory_order_relaxed);
    return position < tasks_.size() ? tasks_[position] : Hand{};
  }

  const std::vector<Hand>& tasks() const { return tasks_; }
  std::size_t taken() const { return std::min(next_.load(std::memory_order_relaxed), tasks_.size()); }
  std::size_t left() const { return tasks_.size() - taken(); }

 private:
  std::vector<Hand> tasks_;
  alignas(64) std::atomic<std::size_t> next_ = 0;
};

}  // namespace weft::explorer
