#include "lang/symmetry/multisets.h"

#include <algorithm>
#include <bit>

#include "lang/ir/packed.h"

namespace weft::symmetry {

using ir::Word;

MultisetSorter::MultisetSorter(const ir::Type& state, const Filter& wanted) { collect(state, 0, wanted); }

void MultisetSorter::collect(const ir::Type& type, ir::Bits offset, const Filter& wanted) {
  const bool is_multiset = type.kind == ir::Type::Kind::Multiset;
  if (!has_multiset(type) || (is_multiset && wanted && !wanted(type))) return;
  for (const ir::Field& field : type.fields) collect(*field.type, offset + field.offset, wanted);
  for (std::size_t i = 0; type.element != nullptr && i < type.length(); ++i) {
    collect(*type.element, offset + type.element_offset(i), wanted);
  }
  if (!is_multiset) return;
  const ir::Type& slot = *type.element;
  const Multiset multiset{offset / ir::word_bits, offset % ir::word_bits, type.length(),
                          slot.words(),           slot.tail_bits(),       type.elements_per_word()};
  const std::size_t end = stretches_.size() + type.words();
  for (std::size_t i = 0; i < type.words(); ++i) {
    const Word first_flag = i == 0 && !slot.is_wide() ? Word{1} << (multiset.shift + slot.bits - 1) : 0;
    stretches_.push_back({multiset.word + i, ir::low_mask(ir::bits_in_word(type, i)) << multiset.shift, first_flag,
                          multisets_.size(), end, type.words() == 1});
  }
  multisets_.push_back(multiset);
  elements_.resize(std::max(elements_.size(), type.length() * slot.words()));
}

template <class Suspect>
bool MultisetSorter::sort_if(Word* state, const Suspect& suspect) {
  bool has_sorted = false;
  for (auto stretch = stretches_.begin();
       (stretch = std::find_if(stretch, stretches_.end(), suspect)) != stretches_.end();) {
    const Multiset& multiset = multisets_[stretch->multiset];
    if (multiset.slot_words == 1) {
      sort_narrow(multiset, state + multiset.word);
    } else {
      sort_wide(multiset, state + multiset.word);
    }
    has_sorted = true;
    stretch = stretches_.begin() + static_cast<std::ptrdiff_t>(stretch->end);
  }
  return has_sorted;
}

void MultisetSorter::sort(Word* state) {
  sort_if(state, [&](const Stretch& each) { return each.may_be_unsorted(state); });
}

bool MultisetSorter::sort_changed(Word* state, const Word* parent) {
  return sort_if(state, [&](const Stretch& each) {
    return ((state[each.word] ^ parent[each.word]) & each.mask) != 0 && (!each.is_whole || each.may_be_unsorted(state));
  });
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
      const Word element = rest & slot_mask;
      if (element >> (bits - 1) == 0) continue;
      // By insertion, since they are few and nearly in order.
      Word* to = end++;
      for (; to != elements_.data() && to[-1] < element; --to) *to = to[-1];
      *to = element;
    }
    *word &= ~mask;
  }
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
