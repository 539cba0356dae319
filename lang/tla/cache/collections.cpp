// A collection, such as a bag of messages, is new in nearly every state. So trees ask about its elements.

#include <algorithm>
#include <optional>
#include <span>

#include "lang/tla/cache/cache.h"

namespace weft::tla {
namespace {

Value element_at(Value collection, std::size_t position) {
  return collection.kind() == Kind::Set ? collection[position] : collection.key(position);
}

}  // namespace

Value Cache::collection_in(const Entry::Head& head, std::size_t state) const {
  const Field field = columns_.primed(head.cell->fields.front(), head.is_set_primed);
  return (*head.cell->shape->dictionary)[columns_.contents(field, state)];
}

const Elements& Cache::elements_of(const Entry::Head& head) {
  Elements& elements = elements_[(2 * head.cell->leaf) + (head.is_set_primed ? 1 : 0)];
  if (elements.batch == batch_number_) return elements;
  elements.states_by_value.clear();
  for (std::size_t state = 0; state < batch_.size; ++state) {
    const Value collection = collection_in(head, state);
    for (std::size_t i = 0; i < collection.size(); ++i)
      elements.states_by_value[element_at(collection, i).bits()] |= bit_for(state);
  }
  elements.in_order.clear();
  for (const auto& [bits, states] : elements.states_by_value)
    elements.in_order.push_back({Value::from_bits(bits), states});
  std::ranges::sort(elements.in_order, less, &Elements::Element::value);
  elements.batch = batch_number_;
  return elements;
}

Mask Cache::run_collection(Entry& entry, Mask states) {
  const Entry::Head& head = entry.head;
  if (head.kind == Entry::Kind::Contains) return states & elements_of(head).having(head.subject);
  if (head.kind != Entry::Kind::Item) return ask_of_elements(entry, states);
  for_each_bit(states, [&](std::size_t state) {
    const Value function = collection_in(head, state);
    const std::optional<std::size_t> position = find_key(function, head.subject);
    entry.answers[state] = position ? function[*position].bits() : Value().bits();
  });
  return 0;
}

/// The answers of a Select are interned sets.
Mask Cache::ask_of_elements(Entry& entry, Mask states) {
  boost::container::small_vector<Elements::Element, lts::word_bits> wanted;
  Mask any = 0;
  for (const auto [element, having] : elements_of(entry.head).in_order) {
    const Mask asked = states & having;
    if (asked == 0) continue;
    const Mask yes = run(entry_for_element(entry, element), asked);
    const Mask found = entry.head.wanted ? yes : asked & ~yes;
    if (found != 0) wanted.push_back({element, found});
    any |= found;
  }
  if (entry.head.kind != Entry::Kind::Select) return any;
  Arena& arena = evaluator_.arena();
  const Arena::Mark mark = arena.mark();
  for_each_bit(states, [&](std::size_t state) {
    boost::container::small_vector<Value, lts::word_bits> own;
    for (const auto [element, found] : wanted) {
      if ((found & bit_for(state)) != 0) own.push_back(element);
    }
    entry.answers[state] = values_.intern(sorted_set(arena, {own.data(), own.size()})).bits();
    arena.release(mark);
  });
  return any;
}

void Cache::walk_collection(const Node& node, Mask states, Walk& result) {
  for (const auto [element, having] : elements_of(node.entry->head).in_order) {
    if ((states & having) != 0) walk(trees_->child(node, element.bits()), states & having, result);
  }
}

void Cache::for_each_in_collection(Value set, FunctionRef<void(Value)> disjunct) {
  Entry& entry =
      entry_for({.kind = Entry::Kind::Any, .is_set_primed = Layout::is_primed(set), .cell = &layout_.leaf_of(set)},
                std::span<const Word>());
  Recorder& recorder = *now_.recorder;
  recorder.open({.kind = Node::Kind::ForEachIn, .entry = &entry});
  const Value collection = collection_in(entry.head, now_.state);
  for (std::size_t i = 0; i < collection.size(); ++i) {
    recorder.next(element_at(collection, i).bits());
    disjunct(element_at(collection, i));
  }
  recorder.close();
}

Value Cache::domain_of(Value function) {
  return assignment_of(function) != nullptr ? Value()
                                            : layout_.leaf_of(function).domain[Layout::is_primed(function) ? 1 : 0];
}

Value Cache::item_of(Value function, Value key) {
  if (now_.recorder == nullptr || !domain_of(function)) return {};
  const Layout::Cell& cell = layout_.leaf_of(function);
  if (!Layout::is_primed(function) && (now_.recorder->known_variables & cell.variable) != 0) return {};
  const Entry::Head head{.kind = Entry::Kind::Item,
                         .is_set_primed = Layout::is_primed(function),
                         .cell = &cell,
                         .subject = values_.intern(key)};
  return Value::from_bits(look_at_answer(entry_for(head, std::span<const Word>())));
}

}  // namespace weft::tla
