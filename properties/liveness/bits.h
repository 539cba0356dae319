#pragma once

// Rows of bits, in whole words.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "lts/state.h"

namespace weft::properties {

constexpr std::size_t words_for(std::size_t bits) { return (bits + lts::word_bits - 1) / lts::word_bits; }

inline bool has_bit(std::span<const lts::Word> words, std::size_t position) {
  return ((words[position / lts::word_bits] >> (position % lts::word_bits)) & 1U) != 0;
}

/// Calls `action` with the position of each bit that is set.
template <class Action>
void for_each_bit(std::span<const lts::Word> words, const Action& action) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (lts::Word rest = words[i]; rest != 0; rest &= rest - 1)
      action(static_cast<std::uint32_t>((i * lts::word_bits) + std::countr_zero(rest)));
  }
}

}  // namespace weft::properties
