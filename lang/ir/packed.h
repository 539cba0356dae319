#pragma once

// Reading and writing values in their packed form.

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <vector>

#include "lang/ir/type.h"

namespace weft::ir {

/// An address is the word and the bit at which a value starts.
template <class W>
struct BasicAddress {
  W* word = nullptr;
  Bits shift = 0;

  // NOLINTNEXTLINE(google-explicit-constructor): converts as a pointer does
  operator BasicAddress<const Word>() const { return {word, shift}; }

  BasicAddress operator+(Bits offset) const {
    return {word + ((shift + offset) / word_bits), (shift + offset) % word_bits};
  }
  Word read(Bits bits) const { return bits == 0 ? 0 : (*word >> shift) & low_mask(bits); }
  void write(Bits bits, Word code) const {
    if (bits != 0) *word = (*word & ~(low_mask(bits) << shift)) | (code << shift);
  }
};
using Address = BasicAddress<Word>;
using ConstAddress = BasicAddress<const Word>;

inline Integer load(const Type& type, ConstAddress from) { return type.base() + from.read(type.bits); }
inline void store(const Type& type, Address to, Integer value) {
  assert(type.base() <= value && value <= type.values.hi);
  to.write(type.bits, static_cast<Word>(value - type.base()));
}

/// Returns the number of bits in a value's `index`th word. A narrow value has just one word, wherever it starts.
inline Bits bits_in_word(const Type& type, std::size_t index) {
  return std::min(word_bits, type.bits - (index * word_bits));
}

inline void copy(const Type& type, Address to, ConstAddress from) {
  for (std::size_t i = 0; i < type.words(); ++i, ++to.word, ++from.word) {
    to.write(bits_in_word(type, i), from.read(bits_in_word(type, i)));
  }
}

inline void zero(const Type& type, Address to) {
  for (std::size_t i = 0; i < type.words(); ++i, ++to.word) to.write(bits_in_word(type, i), 0);
}

inline bool equal(const Type& type, ConstAddress a, ConstAddress b) {
  for (std::size_t i = 0; i < type.words(); ++i, ++a.word, ++b.word) {
    if (a.read(bits_in_word(type, i)) != b.read(bits_in_word(type, i))) return false;
  }
  return true;
}

inline bool occupied(const Type& multiset, ConstAddress slot) {
  return (slot + multiset.slot_occupied().offset).read(1) != 0;
}

/// Returns the value with every scalar at its least, and every multiset empty.
std::vector<Word> least_value(const Type& type);

}  // namespace weft::ir
