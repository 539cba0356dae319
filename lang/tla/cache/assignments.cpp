// Makes successors. The new value of a collection depends on all of the old one, so it is worked out apart from the
// action, whose tree would otherwise have a case for nearly every state.

#include <algorithm>
#include <bit>
#include <span>

#include "lang/tla/cache/cache.h"

namespace weft::tla {

/// The Unread value has the address of the entry, negated so that it is the number of no leaf.
Value Cache::assign(std::size_t variable, const Query& query) {
  const Layout::Cell& cell = *layout_.variables()[variable];
  if (!cell.shape->collection || (now_.recorder->known_variables & cell.variable) != 0) return {};
  Entry* const entry = entry_for({.cell = &cell}, query);
  if (entry == nullptr) return {};
  run(*entry, bit_for(now_.state));
  now_.recorder->branch({.kind = Node::Kind::Assign, .field = cell.fields.front(), .entry = entry}, 0);
  Object* const unread =
      new_object(evaluator_.arena(), Kind::Unread, 0, Value::integer(-std::bit_cast<std::int64_t>(entry)));
  unread->flags = Object::HasUnread;
  return Value(unread);
}

Entry* Cache::assignment_of(Value value) {
  const bool is_assignment = value.kind() == Kind::Unread && value->domain.number() < 0;
  return is_assignment ? std::bit_cast<Entry*>(-value->domain.number()) : nullptr;
}

/// The value is worked out even where no successor comes of it, since it may have an error.
void Cache::walk_assignment(const Node& node, Mask states, Walk& result) {
  run(*node.entry, states);
  assignments_.push_back(node.entry);
  walk(trees_->child(node, 0), states, result);
  assignments_.pop_back();
}

void Cache::add_successor(std::span<const Value> variables, const Expr& site) {
  boost::container::small_vector<Value, 32> rest(variables.begin(), variables.end());
  for (std::size_t i = 0; i < rest.size(); ++i) {
    const Entry* const entry = assignment_of(rest[i]);
    if (entry == nullptr || entry->head.cell != layout_.variables()[i]) continue;
    assignments_.push_back(entry);
    rest[i] = entry->head.cell->unread[0];
  }
  const std::span<const Word> patch = packer_.patch_for({rest.data(), rest.size()}, site);
  Recorder* const recorder = now_.recorder;
  Arena& arena = recorder != nullptr && recorder->wants_leaf() ? trees_->arena() : patches_;
  const Word* const kept = arena.copy(patch).data();
  if (recorder != nullptr) recorder->finish({.kind = Node::Kind::Patch, .payload = std::bit_cast<Word>(kept)});
  add_successors(kept, bit_for(now_.state));
  assignments_.clear();
}

void Cache::add_successors(const Word* patch, Mask states) {
  if (assignments_.empty()) {
    patched_.push_back({patch, states});
    return;
  }
  const std::size_t width = layout_.width();
  for_each_bit(states, [&](std::size_t state) {
    const std::span<Word> own = patches_.copy(std::span(patch, 2 * width));
    for (const Entry* const entry : assignments_) {
      const Layout::Cell& cell = *entry->head.cell;
      const Field field = cell.fields.front();
      Packer::write(own, field, field.mask(), number_in(*cell.shape, Value::from_bits(entry->answers[state])));
    }
    patched_.push_back({own.data(), bit_for(state)});
  });
}

}  // namespace weft::tla
