#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "lang/ir/type.h"
#include "lts/state.h"

namespace weft::jit {

/// A Batch holds the states that native code is run on, with their words also in columns for the vector guards.
class Batch {
 public:
  /// A set of positions fits a word.
  static constexpr std::size_t capacity = ir::word_bits;

  explicit Batch(std::size_t width) : width_(width) {}

  /// The states must stay as they are while they are in use.
  void assign(lts::States states) {
    states_ = states;
    ++serial_;
  }
  lts::States states() const { return states_; }

  /// Returns the columns. Word `w` of the state at position `p` is at `w * capacity + p`, if it is among `words`.
  const ir::Word* columns(std::span<const std::uint32_t> words) {
    if (!words.empty() && columns_.empty()) {
      columns_.resize(width_);
      filled_for_.resize(width_);
    }
    const lts::States states = states_;
    for (const std::uint32_t word : words) {
      if (std::exchange(filled_for_[word], serial_) == serial_) continue;
      for (std::size_t i = 0; i < states.size(); ++i) columns_[word].words[i] = states[i][word];
    }
    return columns_.empty() ? nullptr : columns_.front().words.data();
  }

 private:
  struct alignas(64) Column {
    std::array<ir::Word, capacity> words{};
  };

  std::size_t width_;
  lts::States states_;
  std::uint64_t serial_ = 0;
  std::vector<Column> columns_;
  std::vector<std::uint64_t> filled_for_;  ///< for each column, the serial of the states in it
};

}  // namespace weft::jit
