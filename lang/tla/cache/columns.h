#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "lang/tla/layout/batch.h"

namespace weft::tla {

/// The words of a Batch, by word and by bit, so that a test can be made on all of its states at once. The words of the
/// states after the steps come after those of the states before.
class Columns {
 public:
  using Column = std::array<Word, Batch::capacity>;

  explicit Columns(std::size_t width) : width_(width), words_(2 * width), bits_(2 * width), has_bits_(2 * width) {}

  void load(const Batch& batch);
  Field primed(Field field, bool is_primed) const {
    field.word += is_primed ? static_cast<std::uint32_t>(width_) : 0;
    return field;
  }

  /// Returns one word of each state.
  const Column& word(std::size_t position) const { return words_[position]; }
  Word contents(Field field, std::size_t state) const {
    return (words_[field.word][state] >> field.shift) & field.mask();
  }
  /// Returns, for each bit of a field, the states in which it is set.
  const Mask* bits(Field field) {
    if (has_bits_[field.word] == 0) transpose(field.word);
    return &bits_[field.word][field.shift];
  }

 private:
  void transpose(std::size_t position);

  std::size_t width_;
  std::size_t size_ = 0;
  std::vector<Column> words_;
  std::vector<Column> bits_;
  std::vector<std::uint8_t> has_bits_;
};

}  // namespace weft::tla
