#include "lang/symmetry/multisets.h"

#include <algorithm>
#include <functional>

namespace weft::symmetry {

using ir::Word;

MultisetSorter::MultisetSorter(const ir::Type& state) { collect(state, 0); }

void MultisetSorter::collect(const ir::Type& type, ir::Bits offset) {
  if (!has_multiset(type)) return;
  for (const ir::Field& field : type.fields) collect(*field.type, offset + field.offset);
  for (std::size_t i = 0; type.element != nullptr && i < type.length(); ++i) {
    collect(*type.element, offset + type.element_offset(i));
  }
  if (type.kind != ir::Type::Kind::Multiset) return;
  const ir::Type& slot = *type.element;
  multisets_.push_back({offset / ir::word_bits, offset % ir::word_bits, type.length(), slot.words(), slot.tail_bits(),
                        type.elements_per_word(), type.words(), ir::low_mask(std::min(type.bits, ir::word_bits)),
                        ir::low_mask(type.tail_bits())});
  elements_.resize(std::max(elements_.size(), type.length() * slot.words()));
}

/// Most multisets are empty, or hold one element in their first slot.
inline bool MultisetSorter::is_trivial(const Multiset& multiset, const Word* start) {
  const Word head = (*start >> multiset.shift) & multiset.head_mask;
  Word rest = head >> (multiset.slot_bits - 1) == 1 ? 0 : head;
  for (std::size_t i = 1; i < multiset.words; ++i)
    rest |= start[i] & (i + 1 < multiset.words ? ~Word{0} : multiset.tail_mask);
  return rest == 0;
}

void MultisetSorter::sort(Word* state) {
  for (const Multiset& multiset : multisets_) {
    if (multiset.slot_words == 1) {
      if (!is_trivial(multiset, state + multiset.word)) sort_narrow(multiset, state + multiset.word);
    } else {
      sort_wide(multiset, state + multiset.word);
    }
  }
}

void MultisetSorter::sort_narrow(const Multiset& multiset, Word* start) {
  const ir::Bits bits = multiset.slot_bits;
  const Word slot_mask = ir::low_mask(bits);
  Word* end = elements_.data();
  Word* word = start;
  for (std::size_t left = multiset.slots; left > 0; ++word) {
    const std::size_t here = std::min(left, multiset.slots_per_word);
    left -= here;
    const Word mask = ir::low_mask(here * bits) << multiset.shift;
    // In two shifts, since a slot may fill the word.
    for (Word rest = (*word & mask) >> multiset.shift; rest != 0; rest = rest >> (bits - 1) >> 1U) {
      *end = rest & slot_mask;
      end += *end >> (bits - 1);
    }
    *word &= ~mask;
  }
  if (end - elements_.data() > 1) std::sort(elements_.data(), end, std::greater());
  word = start;
  std::size_t position = 0;
  for (const Word* element = elements_.data(); element != end; ++element) {
    *word |= *element << (multiset.shift + (position * bits));
    if (++position == multiset.slots_per_word) {
      position = 0;
      ++word;
    }
  }
}

void MultisetSorter::sort_wide(const Multiset& multiset, Word* start) {
  const std::size_t words = multiset.slot_words;
  const Word tail_mask = ir::low_mask(multiset.slot_bits);
  order_.clear();
  for (std::size_t i = 0; i < multiset.slots; ++i) {
    Word* const slot = start + (i * words);
    Word* const saved = &elements_[i * words];
    std::copy_n(slot, words, saved);
    saved[words - 1] &= tail_mask;
    if (saved[words - 1] >> (multiset.slot_bits - 1) != 0) order_.push_back(saved);
    for (std::size_t w = 0; w < words; ++w) slot[w] ^= saved[w];
  }
  std::ranges::sort(
      order_, [&](const Word* a, const Word* b) { return std::lexicographical_compare(b, b + words, a, a + words); });
  for (const Word* element : order_) {
    for (std::size_t w = 0; w < words; ++w) *start++ |= element[w];
  }
}

}  // namespace weft::symmetry
