#include "lang/tla/cache/columns.h"

#include <algorithm>

namespace weft::tla {
namespace {

/// Swaps the two off-diagonal blocks of each square of twice the size along the diagonal of a matrix of bits.
template <std::size_t Size>
void swap_blocks(Columns::Column& rows) {
  constexpr Word low = ~Word{0} / ((Word{1} << Size) + 1);
  for (std::size_t first = 0; first < rows.size(); first += 2 * Size) {
#pragma GCC unroll 32
    for (std::size_t i = first; i < first + Size; ++i) {
      const Word differing = ((rows[i] >> Size) ^ rows[i + Size]) & low;
      rows[i] ^= differing << Size;
      rows[i + Size] ^= differing;
    }
  }
  if constexpr (Size > 1) swap_blocks<Size / 2>(rows);
}

}  // namespace

void Columns::load(const Batch& batch) {
  size_ = batch.size;
  for (std::size_t position = 0; position < width_; ++position) {
    for (std::size_t i = 0; i < batch.size; ++i) words_[position][i] = batch.before[i][position];
    for (std::size_t i = 0; batch.has_steps && i < batch.size; ++i)
      words_[width_ + position][i] = batch.after[i][position];
  }
  std::ranges::fill(has_bits_, 0);
}

void Columns::transpose(std::size_t position) {
  constexpr std::size_t few = 4;
  has_bits_[position] = 1;
  Column& bits = bits_[position];
  if (size_ > few) {
    bits = words_[position];
    swap_blocks<Batch::capacity / 2>(bits);
    return;
  }
  bits.fill(0);
  for (std::size_t i = 0; i < size_; ++i)
    for_each_bit(words_[position][i], [&](std::size_t bit) { bits[bit] |= bit_for(i); });
}

}  // namespace weft::tla
