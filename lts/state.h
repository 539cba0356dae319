#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace weft::lts {

/// A state is a fixed number of words, and two states are the same exactly if their words are.
using Word = std::uint64_t;
using State = std::vector<Word>;
using StateView = std::span<const Word>;
constexpr std::size_t word_bits = 64;

/// A state's place in the store. It depends on the timing of threads, so no result may.
using StateId = std::uint64_t;

/// The states with ids in [begin, end).
struct Segment {
  StateId begin = 0;
  StateId end = 0;

  std::size_t size() const {
    assert(begin <= end);
    return end - begin;
  }
};

inline std::uint64_t states_in(std::span<const Segment> segments) {
  std::uint64_t states = 0;
  for (const Segment segment : segments) states += segment.size();
  return states;
}

/// Returns the same states, in segments of at most `size`.
inline std::vector<Segment> split_into(std::span<const Segment> segments, std::size_t size) {
  assert(size > 0);
  std::vector<Segment> pieces;
  for (const auto [begin, end] : segments) {
    for (StateId first = begin; first < end; first += size) pieces.push_back({first, std::min(first + size, end)});
  }
  return pieces;
}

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
  std::span<W> words() const { return {words_, size_ * width_}; }
  std::size_t size() const { return size_; }
  std::size_t width() const { return width_; }
  bool empty() const { return size_ == 0; }
  std::span<W> operator[](std::size_t index) const {
    assert(index < size_);
    return {words_ + (index * width_), width_};
  }
  StateSpan slice(std::size_t first, std::size_t most) const {
    assert(first <= size_);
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

/// Do two states differ in any of these bits?
inline bool differ_in(StateView bits, StateView a, StateView b) {
  for (std::size_t i = 0; i < bits.size(); ++i) {
    if (((a[i] ^ b[i]) & bits[i]) != 0) return true;
  }
  return false;
}

/// Does `a` come before `b`? This lexicographic order breaks every tie between states.
inline bool precedes(StateView a, StateView b) { return std::ranges::lexicographical_compare(a, b); }

}  // namespace weft::lts
