#pragma once

#include "lang/builders/types.h"

namespace weft::weftlang {

using namespace builders;

/// What the place of an expression says about its type. It reaches the parts that make up the value, such as elements,
/// fields and branches, and no others.
struct Hint {
  const Type* type = nullptr;
  bool is_compared =
      false;               ///< the value is only compared, so it may be too wide or too long for `type` or for a field
  bool is_joined = false;  ///< `type` is only that of another branch, and the result will hold both

  static Hint compared(const Type* type = nullptr) { return {type, true}; }

  Hint with(const Type* other) const { return {other, is_compared, is_joined}; }
  /// The hint for what a collection, an array or an optional holds.
  Hint inner() const { return with(type == nullptr ? nullptr : &element_of(*type)); }
  Hint without_optional() const { return type != nullptr && is_optional(*type) ? inner() : *this; }
  /// Must a literal fit in `type`?
  bool confines() const { return type != nullptr && !is_compared && !is_joined; }
  /// Will arrays be taken by position, as they are when stored or compared?
  bool is_positional() const { return type != nullptr && !is_joined; }
};

}  // namespace weft::weftlang
