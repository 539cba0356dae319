#pragma once

// Packed values and their places, in the model's own words.

#include <string>
#include <vector>

#include "lang/ir/packed.h"
#include "lts/description.h"

namespace weft::ir {

lts::Datum describe(const Type& type, Integer value);
lts::Datum describe(const Type& type, ConstAddress value);

/// The type must outlive them.
std::vector<lts::VariableDescription> variables_of(const Type& state);

/// A part of a value that the model has a name for.
struct Located {
  std::string path;  ///< `.cache[Node_1].data`
  const Type* type = nullptr;
  Bits offset = 0;
};

/// The `part` of a `whole` at `offset` or, if it lies inside a set, a queue or a tagged value, that.
/// It is never all of a `proper` whole.
Located locate(const Type& whole, const Type& part, Bits offset, bool proper = false);

}  // namespace weft::ir
