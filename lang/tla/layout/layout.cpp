#include "lang/tla/layout/layout.h"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <memory>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "lang/tla/values/describe.h"

namespace weft::tla {

using lts::word_bits;

Layout::Layout(const Shapes& shapes, ValueTable& values, bool are_fixed) {
  for (const std::unique_ptr<Shape>& shape : shapes) {
    Cell* const cell = add_cell(*shape, values);
    if (variables_.size() + 1 < word_bits) cell->variable = Word{1} << variables_.size();
    variables_.push_back(cell);
    for (std::size_t side = 0; side < 2; ++side) unread_[side].push_back(variables_.back()->unread[side]);
  }
  if (!are_fixed) share_spare_bits(leaves_of(shapes));
  width_ = place();
  // Parts come after their whole.
  for (Cell& cell : std::views::reverse(cells_)) {
    cell.mask.resize(width_);
    for (const Field field : cell.fields) cell.mask[field.word] |= field.mask() << field.shift;
    for (const Cell* const part : cell.parts)
      std::ranges::transform(cell.mask, part->mask, cell.mask.begin(), std::bit_or());
  }
}

Layout::Cell* Layout::add_cell(const Shape& shape, ValueTable& values) {
  Cell& cell = cells_.emplace_back(Cell{.shape = &shape, .leaf = leaves_.size()});
  const bool is_function = shape.form == Shape::Form::Function;
  if (!is_function) leaves_.push_back(&cell);
  for (std::size_t i = 0; is_function && i < shape.domain.size(); ++i)
    cell.parts.push_back(add_cell(shape.part(i), values));
  Arena arena;
  for (std::size_t side = 0; side < 2; ++side) {
    const Kind kind =
        shape.form == Shape::Form::Bitset || shape.collection == Kind::Set ? Kind::UnreadSet : Kind::Unread;
    Object* const unread =
        is_function ? new_function(arena, shape.domain)
                    : new_object(arena, kind, 0, Value::integer(static_cast<std::int64_t>((2 * cell.leaf) + side)));
    for (std::size_t i = 0; i < cell.parts.size(); ++i) unread->items()[i] = cell.parts[i]->unread[side];
    unread->flags = Object::HasUnread;
    cell.unread[side] = values.intern(Value(unread));
    if (shape.collection != Kind::Function) continue;
    unread->kind = Kind::UnreadSet;
    cell.domain[side] = values.intern(Value(unread));
  }
  by_unread_[cell.unread[0].bits()] = &cell;
  return &cell;
}

/// Gives each cell its fields, the widest first, and returns the width of a state.
std::size_t Layout::place() {
  std::vector<Cell*> order = leaves_;
  std::ranges::stable_sort(order, std::greater(), [](const Cell* cell) { return cell->shape->bits; });
  std::vector<std::size_t> used;
  std::size_t first_open = 0;
  std::size_t last_bits = 0;
  for (Cell* const cell : order) {
    const std::size_t all = cell->shape->bits;
    if (std::exchange(last_bits, all) != all) first_open = 0;
    cell->fields.clear();
    for (std::size_t done = 0; done < all; done += word_bits) {
      const std::size_t bits = std::min(all - done, word_bits);
      while (first_open < used.size() && (all > word_bits || used[first_open] + bits > word_bits)) ++first_open;
      if (first_open == used.size()) used.push_back(0);
      cell->fields.push_back({static_cast<std::uint32_t>(first_open), static_cast<std::uint8_t>(used[first_open]),
                              static_cast<std::uint8_t>(bits)});
      used[first_open] += bits;
    }
  }
  return std::max<std::size_t>(used.size(), 1);
}

/// Bits that would be left over may save a restart.
void Layout::share_spare_bits(std::span<Shape* const> shapes) {
  const auto most = [](const Shape& shape) {
    return shape.form == Shape::Form::Bitset ? ~std::size_t{0} : Shape::most_numbered_bits;
  };
  for (Shape* const shape : shapes) shape->bits = std::min(shape->least_bits, most(*shape));
  const std::size_t width = place();
  constexpr std::size_t rounds = 3;
  for (std::size_t round = 0; round < rounds; ++round) {
    for (Shape* const shape : shapes) {
      const std::size_t before = shape->bits;
      shape->bits = std::min(before + 1 + (shape->form == Shape::Form::Bitset ? before / 4 : 0), most(*shape));
      if (place() > width) shape->bits = before;
    }
  }
}

const Layout::Cell* Layout::cell_between(Value a, Value b) const {
  for (const auto& [before, after] : {std::pair(a, b), std::pair(b, a)}) {
    const auto found = by_unread_.find(before.bits());
    if (found != by_unread_.end() && found->second->unread[1].is(after)) return found->second;
  }
  return nullptr;
}

Value Layout::unpack(const Shape& shape, std::span<const Word> contents, Arena& arena) {
  const Dictionary& dictionary = *shape.dictionary;
  if (shape.form == Shape::Form::Numbered) return dictionary[contents.front()];
  boost::container::small_vector<Value, word_bits> elements;
  for (std::size_t i = 0; i < contents.size(); ++i)
    for_each_bit(contents[i], [&](std::size_t bit) { elements.push_back(dictionary[(i * word_bits) + bit]); });
  return make_set(arena, {elements.data(), elements.size()});
}

Value Layout::unpack(const Cell& cell, const Word* state, Arena& arena) {
  if (cell.parts.empty()) {
    boost::container::small_vector<Word, 8> contents;
    for (const Field field : cell.fields) contents.push_back(field.from(state));
    return unpack(*cell.shape, {contents.data(), contents.size()}, arena);
  }
  Object* const function = new_function(arena, cell.shape->domain);
  std::ranges::transform(cell.parts, function->items().begin(),
                         [&](const Cell* part) { return unpack(*part, state, arena); });
  return Value(function);
}

std::span<Value> Layout::unpack(lts::StateView state, Arena& arena) const {
  const std::span<Value> values = arena.array<Value>(state.empty() ? 0 : variables_.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = unpack(*variables_[i], state.data(), arena);
  return values;
}

bool Layout::precedes(lts::StateView a, lts::StateView b) const {
  if (a.empty() || b.empty()) return a.size() < b.size();
  for (const Cell* const cell : leaves_) {
    if (std::ranges::all_of(cell->fields, [&](Field field) { return field.from(a.data()) == field.from(b.data()); }))
      continue;
    Arena arena;
    return less(unpack(*cell, a.data(), arena), unpack(*cell, b.data(), arena));
  }
  return false;
}

std::vector<lts::VariableDescription> Layout::describe_leaves() const {
  const auto offset_of = [](const Cell* cell) {
    return (cell->fields.front().word * word_bits) + cell->fields.front().shift;
  };
  const auto describe_at = [this, offset_of](lts::StateView state, std::uint64_t offset) {
    Arena arena;
    return describe(unpack(**std::ranges::find(leaves_, offset, offset_of), state.data(), arena));
  };
  std::vector<lts::VariableDescription> all;
  std::map<const Shape*, std::size_t> positions;
  for (const Cell* const cell : leaves_) {
    const auto [entry, is_new] = positions.try_emplace(cell->shape, all.size());
    if (is_new) all.push_back({cell->shape->name, cell->shape->bits, {}, describe_at});
    all[entry->second].offsets.push_back(offset_of(cell));
  }
  return all;
}

}  // namespace weft::tla
