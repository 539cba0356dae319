#pragma once

// Packed values and their places, in the model's own words.

#include <string>
#include <vector>

#include "lang/ir/packed.h"
#include "lts/description.h"

namespace weft::ir {

lts::Datum describe(const Type& type, Integer value);
lts::Datum describe(const Type& type, ConstAddress value);

/// Lists the variables of a state. The type must outlive the list.
std::vector<lts::VariableDescription> variables_of(const Type& state);

/// A part of a value that the model has a name for.
struct Located {
  std::string path;  ///< `.cache[Node_1].data`
  const Type* type = nullptr;
  Bits offset = 0;
};

/// Finds the `part` of a `whole` at `offset`, or the set, queue or tagged value that it lies inside.
/// With `proper`, the result is never all of the whole.
Located locate(const Type& whole, const Type& part, Bits offset, bool proper = false);

}  // namespace weft::ir
