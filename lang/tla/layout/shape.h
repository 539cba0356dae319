#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lang/tla/layout/dictionary.h"
#include "lang/tla/values/symmetry.h"
#include "lang/tla/values/value_table.h"

namespace weft::tla {

/// A guess at the values that a variable takes, or the same part of all elements of one.
struct Shape {
  enum class Form : std::uint8_t {
    Numbered,  ///< any value, as its number in the dictionary
    Bitset,    ///< a set, with a bit for each value of the dictionary
    Function,  ///< a function on `domain`
  };
  static constexpr std::size_t most_numbered_bits = 32;

  const Shape& part(std::size_t position) const { return *parts[parts.size() == 1 ? 0 : position]; }
  /// Returns the number of values of the dictionary that fit.
  std::size_t capacity() const { return form == Form::Bitset ? bits : std::size_t{1} << bits; }

  Form form = Form::Numbered;
  std::string name;        ///< a name such as `network[*][*]`
  std::size_t copies = 1;  ///< the number of parts of a state that have this shape
  std::size_t bits = most_numbered_bits;
  std::size_t least_bits = 0;  ///< `bits`, before any spare ones are shared out
  Value domain;
  std::vector<std::unique_ptr<Shape>> parts;  ///< one for each field of a record, or else one for all elements
  std::unique_ptr<Dictionary> dictionary = std::make_unique<Dictionary>();
  /// If it is Numbered and has this, it is a whole variable whose values are all sets or all functions. They seldom
  /// come again, so they are looked at an element at a time.
  std::optional<Kind> collection;
  std::string why_numbered;                          ///< why its values are not taken apart, if they have parts
  mutable std::atomic<bool> has_other_form = false;  ///< a value has come that is not of this form
};

/// The shape of each variable.
using Shapes = std::vector<std::unique_ptr<Shape>>;

/// Returns shapes that any values fit.
Shapes numbered_shapes(std::span<const std::string> variables);
/// Returns shapes for the interned values that each variable was seen to take, in order, with room for more.
Shapes infer_shapes(std::span<const std::string> variables, std::span<const std::vector<Value>> samples,
                    ValueTable& values, const Symmetry* symmetry);
/// Makes room for the values that did not fit.
void widen(Shapes& shapes);

/// Returns the shapes that are no Function, in order.
std::vector<Shape*> leaves_of(const Shapes& shapes);

}  // namespace weft::tla
