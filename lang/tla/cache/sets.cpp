#include <array>
#include <optional>
#include <utility>

#include "lang/tla/cache/cache.h"

namespace weft::tla {

std::optional<std::size_t> Cache::bit_of(const Layout::Cell& cell, Value element) const {
  const std::optional<Dictionary::Id> id = cell.shape->dictionary->find(element);
  return id && *id < cell.shape->capacity() ? id : std::nullopt;
}

/// An element has no bit until some state has it.
Mask Cache::run_contains(Entry& entry, Mask states) {
  const Layout::Cell& cell = *entry.head.cell;
  if (entry.bits.empty()) {
    const std::size_t elements = cell.shape->dictionary->size();
    const std::optional<std::size_t> bit =
        std::exchange(entry.elements, elements) == elements ? std::nullopt : bit_of(cell, entry.head.subject);
    if (!bit) return 0;
    entry.bits = trees_->arena().copy<Word>(std::array{*bit});
  }
  const Field field = columns_.primed(cell.fields[entry.bits[0] / lts::word_bits], entry.head.is_set_primed);
  return states & columns_.bits(field)[entry.bits[0] % lts::word_bits];
}

Mask Cache::run_unchanged(Entry& entry, Mask states) {
  const Layout::Cell& cell = *entry.head.cell;
  const Value except = entry.head.subject;
  if (entry.bits.empty()) entry.bits = trees_->arena().copy<Word>(cell.mask);
  if (const std::size_t elements = cell.shape->dictionary->size();
      except && std::exchange(entry.elements, elements) != elements) {
    for (const Value element : except.items()) {
      const std::optional<std::size_t> bit = bit_of(cell, element);
      if (!bit) continue;
      const Field field = cell.fields[*bit / lts::word_bits];
      entry.bits[field.word] &= ~bit_for(field.shift + (*bit % lts::word_bits));
    }
  }
  for (std::uint32_t word = 0; word < entry.bits.size(); ++word) {
    if (entry.bits[word] == 0) continue;
    const Mask* const before = columns_.bits({word});
    const Mask* const after = columns_.bits(columns_.primed({word}, true));
    for_each_bit(entry.bits[word], [&](std::size_t bit) { states &= ~(before[bit] ^ after[bit]); });
  }
  return states;
}

Entry& Cache::entry_for_element(const Entry& quantifier, Value element) {
  const Entry::Head& head = quantifier.head;
  return entry_for({.query = head.query, .is_primed = head.is_primed, .has_steps = head.has_steps, .subject = element},
                   term_of(quantifier));
}

/// Asks about every element, since the order of the bits is not that in which TLC would come to an answer or an error.
Mask Cache::run_elements(Entry& entry, Mask states) {
  const Entry::Head& head = entry.head;
  const Field field = columns_.primed(head.cell->fields[head.field], head.is_set_primed);
  if (entry.of_elements.empty()) entry.of_elements = trees_->arena().array<Entry*>(field.bits);
  const bool selects = head.kind == Entry::Kind::Select;
  const Word always = entry.always;
  if (selects)
    for_each_bit(states, [&](std::size_t state) { entry.answers[state] = columns_.contents(field, state) & always; });
  const Mask* const bits = columns_.bits(field);
  const Dictionary& dictionary = *head.cell->shape->dictionary;
  const std::size_t first = head.field * lts::word_bits;
  const std::size_t used = std::clamp<std::size_t>(dictionary.size(), first + 1, first + field.bits) - first;
  Mask any = 0;
  for_each_bit((~Word{0} >> (lts::word_bits - used)) & ~entry.never & ~(selects ? always : 0), [&](std::size_t bit) {
    Mask found = states & bits[bit];
    if (found != 0 && (always & bit_for(bit)) == 0) {
      Entry*& element = entry.of_elements[bit];
      if (element == nullptr) element = &entry_for_element(entry, dictionary[first + bit]);
      found = head.wanted ? run(*element, found) : found & ~run(*element, found);
      if (element->root != nullptr && element->root->is_leaf())
        (found != 0 ? entry.always : entry.never) |= bit_for(bit);
    }
    any |= found;
    if (selects) for_each_bit(found, [&](std::size_t state) { entry.answers[state] |= bit_for(bit); });
  });
  return any;
}

}  // namespace weft::tla
