#pragma once

#include "lang/builders/types.h"

namespace weft::weftlang {

using namespace builders;

/// The expected type of an expression. It reaches only the parts of the value, such as elements, fields and branches.
struct Hint {
  const Type* type = nullptr;
  bool is_compared = false;  ///< whether the value is only compared, and so may be too wide or long for `type`
  bool is_joined = false;    ///< whether `type` is only that of another branch, and the result will hold both

  static Hint compared(const Type* type = nullptr) { return {type, true}; }

  Hint with(const Type* other) const { return {other, is_compared, is_joined}; }
  /// Returns the hint for what a collection, an array or an optional holds.
  Hint inner() const { return with(type == nullptr ? nullptr : &element_of(*type)); }
  Hint without_optional() const { return type != nullptr && is_optional(*type) ? inner() : *this; }
  /// Must a literal fit in `type`?
  bool confines() const { return type != nullptr && !is_compared && !is_joined; }
  /// Will arrays be taken by position, as they are when stored or compared?
  bool is_positional() const { return type != nullptr && !is_joined; }
};

}  // namespace weft::weftlang
