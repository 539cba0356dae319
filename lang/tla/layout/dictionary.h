#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "lang/tla/values/hash_index.h"
#include "lang/tla/values/value.h"

namespace weft::tla {

/// Numbers interned values in the order in which they come. Any thread may use it.
class Dictionary {
 public:
  using Id = std::uint32_t;

  Dictionary() { values_ = versions_.emplace_back(8).data(); }

  std::size_t size() const { return size_.load(std::memory_order_acquire); }
  Value operator[](std::size_t id) const { return values_.load(std::memory_order_acquire)[id]; }
  std::optional<Id> find(Value value) const {
    const HashIndex::Entry entry =
        index_.find(hash_of_value(value), [&](Word each) { return (*this)[each - 1].is(value); });
    return entry == 0 ? std::nullopt : std::optional<Id>(entry - 1);
  }
  Id add(Value value) {
    const std::optional<Id> known = find(value);
    // A reader takes an unchanged size to mean that nothing was added, so a new number is of no use before that grows.
    return known && *known < size() ? *known : add_new(value);
  }
  std::size_t bytes() const { return index_.bytes() + (3 * size() * sizeof(Value)); }

 private:
  static explorer::Hash hash_of_value(Value value) { return hash_of(std::array{value.bits()}); }
  Id add_new(Value value);

  std::mutex mutex_;
  HashIndex index_;
  std::deque<std::vector<Value>> versions_;  ///< the shorter ones are kept, since a reader may still be in one
  std::atomic<const Value*> values_;
  std::atomic<std::size_t> size_ = 0;
};

}  // namespace weft::tla
