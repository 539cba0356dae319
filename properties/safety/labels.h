#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>
#include <vector>

#include "explorer/memory.h"
#include "explorer/system.h"

namespace weft::properties {

/// What the properties that are decided on the graph need: a bit for each state and instance, set where it is met.
/// Threads may write at once, to different states.
class Labels {
 public:
  /// It has bits for the properties at the `wanted` positions.
  Labels(std::span<const lts::Property> properties, const std::vector<std::size_t>& wanted, explorer::Budget& budget)
      : budget_(budget), first_bit_(properties.size()) {
    std::size_t bits = 0;
    for (const std::size_t i : wanted) first_bit_[i] = std::exchange(bits, bits + properties[i].instances);
    row_ = (bits + 7) / 8;
    if (row_ > 0) rows_ = explorer::Region(budget.total(), explorer::Region::Pages::Huge);
  }

  /// Makes room for these states, before the first set(). Throws std::bad_alloc.
  void admit(lts::StateId first, std::size_t count) {
    if ((first + count) * row_ > budget_.total() || (row_ > 0 && !budget_.try_spend(count * row_)))
      throw std::bad_alloc();
  }

  std::size_t bit(std::size_t property, std::uint32_t instance) const { return first_bit_[property] + instance; }
  void set(lts::StateId state, std::size_t bit) {
    if (row_ > 0) byte(state, bit) |= static_cast<std::uint8_t>(1U << (bit % 8));
  }
  bool has(lts::StateId state, std::size_t bit) const { return ((byte(state, bit) >> (bit % 8)) & 1) != 0; }

  /// Returns the first `count` bits of a property, which are at most `most_at_once`. No thread may be writing.
  std::uint64_t first_bits(lts::StateId state, std::size_t property, std::size_t count) const {
    const std::size_t first = first_bit_[property];
    std::uint64_t bits = 0;
    for (std::size_t i = ((first % 8) + count + 7) / 8; i-- > 0;) bits = (bits << 8U) | byte(state, first + (8 * i));
    return (bits >> (first % 8)) & ((std::uint64_t{1} << count) - 1);
  }
  static constexpr std::size_t most_at_once = 56;

 private:
  std::uint8_t& byte(lts::StateId state, std::size_t bit) const {
    assert(bit / 8 < row_ && (state + 1) * row_ <= budget_.total());
    return rows_.as<std::uint8_t>()[(state * row_) + (bit / 8)];
  }

  explorer::Budget& budget_;
  std::vector<std::size_t> first_bit_;
  std::size_t row_ = 0;
  explorer::Region rows_;
};

}  // namespace weft::properties
