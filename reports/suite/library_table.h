#pragma once

#include <span>
#include <string>

#include "reports/results.h"

namespace weft::reports {

/// Returns the text of docs/library.md.
std::string library_markdown(std::span<const LibraryEntry> library);

}  // namespace weft::reports
