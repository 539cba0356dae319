#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lang/builders/types.h"

namespace weft::weftlang {

using namespace builders;

/// The values that a pattern matches. With neither a `value`, `parts` nor `choices`, that is all of them.
struct Shape {
  std::optional<ir::Integer> value;  ///< a scalar, or the number of a case
  std::vector<Shape> parts;          ///< no shapes, or one for each field
  std::vector<Shape> choices;
};

/// Returns a value of `type` that none of the shapes matches, written as a pattern.
std::optional<std::string> uncovered(const Type& type, const std::vector<Shape>& shapes);
bool covers(const Type& type, const std::vector<Shape>& shapes);

}  // namespace weft::weftlang
