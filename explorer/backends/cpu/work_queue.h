#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <utility>
#include <vector>

namespace weft::explorer {

/// Gives each of its hands to one thread, in order.
template <class Hand>
class Dealer {
 public:
  /// Not while it deals.
  void load(std::vector<Hand> hands, std::size_t dealt = 0) {
    hands_ = std::move(hands);
    next_ = dealt;
  }

  /// An empty hand once all are dealt.
  Hand deal() {
    if (left() == 0) return {};
    const std::size_t position = next_.fetch_add(1, std::memory_order_relaxed);
    return position < hands_.size() ? hands_[position] : Hand{};
  }

  const std::vector<Hand>& hands() const { return hands_; }
  std::size_t dealt() const { return std::min(next_.load(std::memory_order_relaxed), hands_.size()); }
  std::size_t left() const { return hands_.size() - dealt(); }

 private:
  std::vector<Hand> hands_;
  alignas(64) std::atomic<std::size_t> next_ = 0;
};

}  // namespace weft::explorer
