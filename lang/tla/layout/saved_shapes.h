#pragma once

#include <stdexcept>
#include <string>

#include "lang/tla/layout/shape.h"

namespace weft::tla {

/// Returns the shapes with their dictionaries, as JSON in ASCII.
std::string save_shapes(const Shapes& shapes);
/// Returns what was saved. Throws std::out_of_range if the text is of something else.
Shapes restore_shapes(const std::string& text, ValueTable& values);

}  // namespace weft::tla
