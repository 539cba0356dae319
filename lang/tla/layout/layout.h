#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <span>
#include <unordered_map>
#include <vector>

#include "lang/tla/layout/shape.h"
#include "lts/description.h"

namespace weft::tla {

/// Some bits of one word of a state.
struct Field {
  std::uint32_t word = 0;
  std::uint8_t shift = 0;
  std::uint8_t bits = 0;

  Word mask() const { return ~Word{0} >> (lts::word_bits - bits); }
  Word from(const Word* state) const { return (state[word] >> shift) & mask(); }
  bool operator==(const Field&) const = default;
};

/// Calls `action` with the position of each bit that is set.
template <class Action>
void for_each_bit(Word bits, const Action& action) {
  for (; bits != 0; bits &= bits - 1) action(static_cast<std::size_t>(std::countr_zero(bits)));
}

/// This is thrown when a value does not fit its Shape. The Shape has been told.
struct Misfit : std::exception {};

/// Where the variables and their parts lie in the words of a state.
class Layout {
 public:
  /// A variable, or an element or a field of one.
  struct Cell {
    const Shape* shape = nullptr;
    std::vector<const Cell*> parts;
    std::vector<Field> fields;    ///< one if it is Numbered; for a Bitset, one for each 64 elements
    std::vector<Word> mask;       ///< its bits in each word of a state, with those of its parts
    std::array<Value, 2> unread;  ///< the lazy value that stands for it, before and after a step
    std::array<Value, 2> domain;  ///< likewise for its domain, if it is a collection of functions
    std::uint64_t variable = 0;   ///< its bit in Expr::variables, if it is a whole variable that has one to itself
    std::size_t leaf = 0;         ///< its position among those that have fields
  };

  /// Sets the `bits` of the shapes, unless they `are_fixed`. The shapes must outlive it.
  Layout(const Shapes& shapes, ValueTable& values, bool are_fixed = false);

  std::size_t width() const { return width_; }
  std::span<const Cell* const> variables() const { return variables_; }
  std::span<Cell* const> leaves() const { return leaves_; }
  /// Returns the unread values of all variables.
  std::span<const Value> unread(bool is_primed) const { return unread_[is_primed ? 1 : 0]; }
  /// Returns the cell that an Unread or an unchanged UnreadSet stands for.
  const Cell& leaf_of(Value unread) const { return *leaves_[unread->domain.number() / 2]; }
  static bool is_primed(Value unread) { return unread->domain.number() % 2 != 0; }
  /// Returns the cell of which the two are the unread values, in any order, or else null.
  const Cell* cell_between(Value a, Value b) const;

  /// Returns the value of a cell, given the contents of its fields.
  static Value unpack(const Shape& shape, std::span<const Word> contents, Arena& arena);
  static Value unpack(const Cell& cell, const Word* state, Arena& arena);
  std::span<Value> unpack(lts::StateView state, Arena& arena) const;
  /// Orders states by the values of their variables, whatever the layout.
  bool precedes(lts::StateView a, lts::StateView b) const;
  std::vector<lts::VariableDescription> describe_leaves() const;

 private:
  Cell* add_cell(const Shape& shape, ValueTable& values);
  std::size_t place();
  void share_spare_bits(std::span<Shape* const> shapes);

  std::deque<Cell> cells_;
  std::vector<const Cell*> variables_;
  std::vector<Cell*> leaves_;
  std::array<std::vector<Value>, 2> unread_;
  std::unordered_map<Word, const Cell*> by_unread_;
  std::size_t width_ = 1;
};

[[noreturn]] inline void reject_form(const Shape& shape) {
  shape.has_other_form = true;
  throw Misfit();
}

/// Returns the number of an interned value in a shape. Throws Misfit.
inline Word number_in(const Shape& shape, Value value) {
  if (shape.collection && value.kind() != shape.collection) reject_form(shape);
  const Word id = shape.dictionary->add(value);
  if (id >= shape.capacity()) throw Misfit();
  return id;
}

}  // namespace weft::tla
