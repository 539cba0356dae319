#include <array>
#include <bit>

#include "lang/tla/cache/cache.h"

namespace weft::tla {

void Cache::walk(const Node* node, Mask states, Walk& result) {
  // A chain of tests takes no stack.
  while (states != 0 && node != nullptr && node->kind == Node::Kind::Test) {
    const Mask yes = run(*node->entry, states);
    const Node* const if_false = node->children[0];
    const Node* const if_true = node->children[1];
    const bool goes_on_true = yes == states || (yes != 0 && if_true != nullptr && !if_true->is_leaf());
    walk(goes_on_true ? if_false : if_true, goes_on_true ? states & ~yes : yes, result);
    node = goes_on_true ? if_true : if_false;
    states &= goes_on_true ? yes : ~yes;
  }
  if (states == 0) return;
  if (node == nullptr || (node->kind == Node::Kind::Either && node->payload == 0)) {
    result.missed |= states;
    return;
  }
  switch (node->kind) {
    case Node::Kind::Read: walk_read(*node, states, result); break;
    case Node::Kind::Query:
      run(*node->entry, states);
      walk_each(*node, states, [answers = node->entry->answers](std::size_t state) { return answers[state]; }, result);
      break;
    case Node::Kind::Either:
      for (const Node* const* child = std::bit_cast<Node**>(node->payload); *child != nullptr; ++child)
        walk(*child, states, result);
      break;
    case Node::Kind::ForEach: walk_elements(*node, states, result); break;
    case Node::Kind::ForEachIn: walk_collection(*node, states, result); break;
    case Node::Kind::Assign: walk_assignment(*node, states, result); break;
    case Node::Kind::Answer:
      for_each_bit(states, [&](std::size_t state) { result.answers[state] = node->payload; });
      break;
    case Node::Kind::Patch: add_successors(std::bit_cast<const Word*>(node->payload), states); [[fallthrough]];
    case Node::Kind::True: result.yes |= states; break;
    default: break;
  }
}

void Cache::walk_read(const Node& node, Mask states, Walk& result) {
  constexpr std::size_t most_cases = 12;
  const Field field = node.field;
  if (node.count <= most_cases && field.bits <= 8 && std::cmp_greater(std::popcount(states), 2 * node.count)) {
    walk_bits(node, columns_.bits(field), field.bits, 0, states, result);
    return;
  }
  const auto contents = [&words = columns_.word(field.word), shift = field.shift,
                         mask = field.mask()](std::size_t state) { return (words[state] >> shift) & mask; };
  walk_each(node, states, contents, result);
}

/// Splits the states by one bit of the field after another, of which `left` are to come.
void Cache::walk_bits(const Node& node, const Mask* bits, std::size_t left, Word contents, Mask states, Walk& result) {
  for (; left > 0; --left) {
    const Mask set = states & bits[left - 1];
    if (set == states) contents |= bit_for(left - 1);
    if (set == states || set == 0) continue;
    walk_bits(node, bits, left - 1, contents | bit_for(left - 1), set, result);
    states &= ~set;
  }
  walk(trees_->child(node, contents), states, result);
}

/// Takes each state by itself through the reads that follow, and then those together that have come to one test.
template <class KeyOf>
void Cache::walk_each(const Node& node, Mask states, const KeyOf& key_of, Walk& result) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only those of `rest` are read
  std::array<const Node*, Batch::capacity> reached;
  Mask rest = 0;
  Mask yes = 0;
  for_each_bit(states, [&](std::size_t state) {
    const Node* next = trees_->child(node, key_of(state));
    while (next != nullptr && next->kind == Node::Kind::Read)
      next = trees_->child(*next, columns_.contents(next->field, state));
    reached[state] = next;
    const Node::Kind kind = next == nullptr ? Node::Kind::Read : next->kind;
    yes |= static_cast<Mask>(kind == Node::Kind::True) << state;
    rest |= static_cast<Mask>(kind != Node::Kind::True && kind != Node::Kind::False) << state;
  });
  result.yes |= yes;
  while (rest != 0) {
    const Node* const next = reached[std::countr_zero(rest)];
    Mask alike = rest & -rest;
    if (next != nullptr && !next->is_leaf())
      for_each_bit(rest, [&](std::size_t state) { alike |= static_cast<Mask>(reached[state] == next) << state; });
    rest &= ~alike;
    walk(next, alike, result);
  }
}

void Cache::walk_elements(const Node& node, Mask states, Walk& result) {
  const Mask* const bits = columns_.bits(node.field);
  for_each_bit(node.field.mask() & ~node.payload, [&](std::size_t bit) {
    if (const Mask having = states & bits[bit]; having != 0) walk(trees_->child(node, bit), having, result);
  });
}

}  // namespace weft::tla
