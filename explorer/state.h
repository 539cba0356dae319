#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace weft::explorer {

/// A state is a fixed number of words, and two states are the same exactly if their words are.
using Word = std::uint64_t;
using State = std::vector<Word>;
using StateView = std::span<const Word>;

/// A state's place in the store. It depends on the timing of threads, so no result may.
using StateId = std::uint64_t;

/// States side by side in memory.
template <class W>
class StateSpan {
 public:
  StateSpan() = default;
  StateSpan(W* words, std::size_t size, std::size_t width) : words_(words), size_(size), width_(width) {}
  explicit StateSpan(std::span<W> one) : StateSpan(one.data(), 1, one.size()) {}

  // NOLINTNEXTLINE(google-explicit-constructor): converts as a pointer does
  operator StateSpan<const W>() const { return {words_, size_, width_}; }

  W* data() const { return words_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::span<W> operator[](std::size_t index) const { return {words_ + (index * width_), width_}; }
  StateSpan slice(std::size_t first, std::size_t most) const {
    return {words_ + (first * width_), std::min(most, size_ - first), width_};
  }

 private:
  W* words_ = nullptr;
  std::size_t size_ = 0;
  std::size_t width_ = 0;
};

using States = StateSpan<const Word>;
using MutableStates = StateSpan<Word>;

inline State copy_of(StateView state) { return {state.begin(), state.end()}; }

/// The order that breaks every tie between states.
inline bool precedes(StateView a, StateView b) { return std::ranges::lexicographical_compare(a, b); }

}  // namespace weft::explorer
