#pragma once

#include <atomic>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <mutex>
#include <span>

#include "explorer/memory.h"
#include "explorer/store/slices.h"

namespace weft::explorer {

/// Numbers values of a few words, in the order in which they come. Threads may do so at once: a known value takes no
/// lock, and a new one does.
class Dictionary {
 public:
  using Number = std::uint32_t;
  static constexpr Number none = std::numeric_limits<Number>::max();
  static constexpr std::size_t max_capacity = std::size_t{1} << 31U;

  /// Makes room for `capacity` values of `width` words. Throws std::bad_alloc.
  Dictionary(std::size_t width, std::size_t capacity, Budget& budget);

  static std::size_t bytes_for(std::size_t width, std::size_t capacity) {
    return capacity * ((width * sizeof(Word)) + (2 * sizeof(Number)));
  }

  /// Numbers the values, and adds the new ones. Stops at one that has no room, and returns how many have their numbers.
  std::size_t number(Slices values, std::span<Number> numbers);
  /// Writes the number of each value, or `none` for one that it does not have. Returns whether it has all.
  bool find(Slices values, std::span<Number> numbers) const;

  /// Returns the value of a number. This thread must have been given the number, or else no thread may be adding.
  const Word* value(Number number) const {
    assert(number < capacity_);
    return values_.as<Word>() + (number * width_);
  }

  // These may not be called while a thread adds.
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  std::size_t bytes() const { return bytes_for(width_, capacity_); }
  /// Doubles the capacity. Throws std::bad_alloc, and then changes nothing.
  void grow();

 private:
  /// Looks from slot `at` on, and leaves `at` where it ended.
  template <class Width>
  Number probe(const Slices& values, std::size_t i, Width width, std::size_t& at) const;
  /// Returns whether it has all of them.
  template <class Width>
  bool look_up(Slices values, Width width, Number* numbers) const;
  Number add(const Slices& values, std::size_t i);
  Number number_at(std::size_t slot) const {
    return std::atomic_ref(slots_.as<Number>()[slot]).load(std::memory_order_acquire) - 1;
  }
  static std::size_t slots_for(std::size_t capacity, std::size_t spare_bytes);

  std::size_t width_;
  std::size_t capacity_;
  std::size_t slot_count_;
  Budget& budget_;
  Region values_;
  Region slots_;  ///< each has a number plus one, or zero
  alignas(64) std::mutex mutex_;
  std::size_t size_ = 0;
};

}  // namespace weft::explorer
