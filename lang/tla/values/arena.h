#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "lang/tla/values/allowance.h"

namespace weft::tla {

/// Memory for objects that need no destructor, which is given back in the reverse order or all at once.
class Arena {
 public:
  struct Mark {
    std::size_t blocks = 0;
    std::span<std::byte> unused;
  };

  Arena() = default;
  explicit Arena(Allowance& allowance) : allowance_(&allowance) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    if (allowance_ != nullptr) allowance_->give_back(bytes_);
  }

  /// Returns room for `bytes`, aligned for a word. Throws std::bad_alloc.
  void* allocate(std::size_t bytes) {
    bytes = (bytes + 7) & ~std::size_t{7};
    if (bytes > top_.unused.size()) add_block(bytes);
    return std::exchange(top_.unused, top_.unused.subspan(bytes)).data();
  }
  template <class T>
  T* make(const T& value) {
    static_assert(std::is_trivially_destructible_v<T>);
    return std::construct_at(static_cast<T*>(allocate(sizeof(T))), value);
  }
  /// Returns `count` objects with their default values.
  template <class T>
  std::span<T> array(std::size_t count) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): it also holds pointers
    T* const first = static_cast<T*>(allocate(count * sizeof(T)));
    std::uninitialized_value_construct_n(first, count);
    return {first, count};
  }
  template <class T>
  std::span<T> copy(std::span<const T> items) {
    const std::span<T> own = array<T>(items.size());
    std::ranges::copy(items, own.begin());
    return own;
  }

  Mark mark() const { return top_; }
  /// Takes back all that was allocated since the mark, or all, and keeps the memory.
  void release(Mark mark) { top_ = mark; }
  void release() { top_ = {}; }
  /// Returns the size of the memory that it has.
  std::size_t bytes() const { return bytes_; }

 private:
  struct Block {
    std::unique_ptr<std::byte[]> start;  // NOLINT(modernize-avoid-c-arrays): a vector would fill it
    std::size_t size = 0;
  };

  void add_block(std::size_t least);

  Allowance* allowance_ = nullptr;
  std::vector<Block> blocks_;
  Mark top_;
  std::size_t bytes_ = 0;
};

}  // namespace weft::tla
