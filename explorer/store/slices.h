#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "explorer/store/hash.h"

namespace weft::explorer {

/// One stretch of bits in each of some states. Its value is the words that it lies in, with all other bits zero.
class Slices {
 public:
  Slices(States states, std::size_t first_bit, std::size_t end_bit)
      : first_(states.data() + (first_bit / word_bits)),
        stride_(states.width()),
        size_(states.size()),
        width_(((end_bit + word_bits - 1) / word_bits) - (first_bit / word_bits)),
        first_mask_(~Word{0} << (first_bit % word_bits)),
        last_mask_(~Word{0} >> (-end_bit % word_bits)) {}
  explicit Slices(States whole) : Slices(whole, 0, whole.width() * word_bits) {}

  std::size_t size() const { return size_; }
  std::size_t width() const { return width_; }

  // These take width(), as with_width() gives it.

  /// Its high bits are mixed well enough for a table, but it is not to be taken for random.
  template <class Width>
  Hash hash(std::size_t i, Width width) const {
    const Word* const words = first_ + (i * stride_);
    const Word last = width > 1 ? words[width - 1] & last_mask_ : 0;
    const Hash ends = fold(first_word(words, width) ^ hash_keys[few_words], last ^ hash_keys[few_words + 1]);
    return width > 2 ? ends + sum_of(words + 1, inner(width)) : ends;
  }
  template <class Width>
  bool equals(std::size_t i, const Word* value, Width width) const {
    const Word* const words = first_ + (i * stride_);
    Word difference = first_word(words, width) ^ value[0];
    if (width > 1) difference |= (words[width - 1] & last_mask_) ^ value[width - 1];
    if (width > 2) difference |= static_cast<Word>(!same_words(words + 1, value + 1, inner(width)));
    return difference == 0;
  }
  template <class Width>
  void copy(std::size_t i, Word* value, Width width) const {
    copy_words(first_ + (i * stride_), value, width);
    value[0] &= first_mask_;
    value[width - 1] &= last_mask_;
  }

 private:
  static std::size_t inner(std::size_t width) { return width - 2; }
  template <std::size_t Width>
  static auto inner(std::integral_constant<std::size_t, Width> /*width*/) {
    return std::integral_constant<std::size_t, std::max<std::size_t>(Width, 2) - 2>();
  }
  template <class Width>
  Word first_word(const Word* words, Width width) const {
    return words[0] & first_mask_ & (width == 1 ? last_mask_ : ~Word{0});
  }

  const Word* first_;
  std::size_t stride_;
  std::size_t size_;
  std::size_t width_;
  Word first_mask_;
  Word last_mask_;
};

}  // namespace weft::explorer
