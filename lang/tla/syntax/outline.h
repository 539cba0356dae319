#pragma once

#include "lang/text/outline.h"

namespace weft::tla {

/// Returns the outline of the first module in a file. Throws InputError.
text::Outline outline_of(const Source& source);

}  // namespace weft::tla
