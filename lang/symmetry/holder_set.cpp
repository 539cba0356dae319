#include "lang/symmetry/holder_set.h"

#include <bit>

namespace weft::symmetry {

using circuit::Wire;

HolderSet::HolderSet(const Cells& cells) {
  for (const Cell& cell : cells.all()) {
    for (const Holder& holder : cell.holders) lowest_bits_[{cell, holder}] |= Word{1} << (cell.shift + holder.shift);
  }
}

Wire HolderSet::having(const HolderKind& kind, Word member, std::span<const Wire> words) const {
  const Word lowest = lowest_bits_.at(kind);
  const Word all = lowest * kind.mask;
  const Word codes = lowest * (kind.first_code + member);
  if (std::has_single_bit(lowest)) return (words[kind.word] & all).equals(codes) & lowest;
  // Where a holder differs from the code below its top bit, the sum carries into that bit.
  const Word top_shift = std::bit_width(kind.mask) - 1;
  const Word tops = lowest << top_shift;
  const Wire difference = words[kind.word] ^ codes;
  const Wire differs = (((difference & (all ^ tops)) + (all ^ tops)) | difference) & tops;
  return (differs ^ tops) >> top_shift;
}

std::vector<Wire> HolderSet::shifted(std::span<const Wire> words, std::span<const Wire> distances) const {
  std::vector<Wire> result(words.begin(), words.end());
  for (const auto& [kind, lowest] : lowest_bits_) {
    for (Word member = 0; member < kind.count; ++member)
      result[kind.word] = result[kind.word] + (having(kind, member, words) * distances[kind.first + member]);
  }
  return result;
}

}  // namespace weft::symmetry
