#include "lang/footprints/cells.h"

namespace weft::footprints {
namespace {

using ir::Bits;
using ir::Type;
using Test = explorer::Interference::Test;
using Condition = explorer::Interference::Condition;

constexpr std::size_t most_leaves = 1U << 14U;

void add_leaves(const Type& type, Bits offset, std::vector<Leaf>& leaves) {
  if (type.bits == 0) return;
  if (type.is_scalar() || type.kind == Type::Kind::Multiset || is_channel(type)) {
    if (leaves.size() == most_leaves) throw TooHard{};
    leaves.push_back({offset, &type});
  } else if (type.kind == Type::Kind::Array) {
    for (std::size_t i = 0; i < type.length(); ++i) add_leaves(*type.element, offset + type.element_offset(i), leaves);
  } else {
    for (const ir::Field& field : type.fields) add_leaves(*field.type, offset + field.offset, leaves);
  }
}

Test test(Bits offset, Bits bits, Codes codes) {
  if (bits == 0) offset = 0;  // it may lie past the end
  return {offset / ir::word_bits, offset % ir::word_bits, ir::low_mask(bits), codes};
}

/// Where things are in a channel of either kind. A bag's messages are sorted to the front.
class Channel {
 public:
  explicit Channel(Leaf leaf)
      : is_queue_(leaf.type->form == Type::Form::Queue),
        leaf_(leaf),
        slots_(is_queue_ ? *leaf.type->fields[1].type : *leaf.type),
        start_(leaf.offset + (is_queue_ ? leaf.type->fields[1].offset : 0)) {}

  std::size_t capacity() const { return slots_.length(); }
  const Type& message() const { return is_queue_ ? *slots_.element : *slots_.slot_value().type; }
  bool is_small() const { return capacity() < 64 && message().alternatives.size() <= 64; }

  Condition size_among(Codes sizes) const {
    Condition any;
    for (std::size_t size = 0; size <= capacity(); ++size) {
      if (((sizes >> size) & 1U) == 0) continue;
      any.emplace_back();
      if (size > 0) any.back().push_back(in_use(size - 1, true));
      if (size < capacity()) any.back().push_back(in_use(size, false));
    }
    return any;
  }

  Condition holds(std::size_t kind) const {
    Condition any;
    const ir::Field& tag = message().fields[0];
    for (std::size_t slot = 0; slot < capacity(); ++slot) {
      const Bits at = start_ + slots_.element_offset(slot) + (is_queue_ ? 0 : slots_.slot_value().offset) + tag.offset;
      any.push_back({in_use(slot, true), test(at, tag.type->bits, Codes{1} << kind)});
    }
    return any;
  }

 private:
  Test in_use(std::size_t slot, bool wanted) const {
    const Codes unused = ir::low_mask(is_queue_ ? slot + 1 : 1);
    const ir::Field& field = is_queue_ ? leaf_.type->fields[0] : slots_.slot_occupied();
    const Bits owner = is_queue_ ? leaf_.offset : start_ + slots_.element_offset(slot);
    return test(owner + field.offset, field.type->bits, wanted ? ~unused : unused);
  }

  bool is_queue_;
  Leaf leaf_;
  const Type& slots_;
  Bits start_;
};

}  // namespace

ir::Interval Leaf::codes() const {
  return {0, type->is_scalar() ? type->values.hi - type->base() : ir::Integer{any_code}};
}

bool is_channel(const Type& type) {
  // Nothing is ever taken out of a persistent channel, so it is a set like any other.
  if (type.form == Type::Form::SparseSet) return false;
  return (type.form == Type::Form::Queue || type.kind == Type::Kind::Multiset) &&
         Channel({0, &type}).message().form == Type::Form::Message;
}

std::vector<Leaf> leaves_of(const Type& type) {
  std::vector<Leaf> leaves;
  add_leaves(type, 0, leaves);
  return leaves;
}

Cells::Cells(const Type& state) {
  for (const Leaf leaf : leaves_of(state)) {
    const auto id = static_cast<CellId>(cells_.size());
    by_offset_.emplace(leaf.offset, id);
    cells_.push_back({leaf, leaf.codes()});
    if (!is_channel(*leaf.type)) continue;
    const Channel channel(leaf);
    if (!channel.is_small()) throw TooHard{};
    cells_.back().channel = id;
    cells_.push_back({leaf, {0, channel.capacity()}, id});
    cells_.insert(cells_.end(), messages(id), {leaf, {0, 1}, id});
  }
}

CellId Cells::at(Leaf leaf) const {
  const auto found = by_offset_.find(leaf.offset);
  if (found == by_offset_.end() || (*this)[found->second].leaf.type->bits != leaf.type->bits) throw TooHard{};
  return found->second;
}

std::size_t Cells::messages(CellId channel) const {
  return Channel((*this)[channel].leaf).message().alternatives.size();
}

Codes Cells::all(CellId cell) const {
  return is_small(cell) ? ir::low_mask(static_cast<Bits>(range(cell).size())) : any_code;
}

Condition Cells::condition(CellId cell, Codes codes) const {
  const Leaf leaf = (*this)[cell].leaf;
  const std::optional<CellId> channel = channel_of(cell);
  if (!channel) return {{test(leaf.offset, leaf.type->bits, codes)}};
  if (cell == size_of(*channel)) return Channel(leaf).size_among(codes);
  // No step waits for a message to be absent, except by looking at the channel itself.
  return Channel(leaf).holds(static_cast<std::size_t>(cell) - static_cast<std::size_t>(holds(*channel, 0)));
}

}  // namespace weft::footprints
