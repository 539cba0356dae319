#pragma once

#include <span>
#include <string>

#include "reports/results.h"

namespace weft::reports {

/// The page docs/library.md.
std::string library_markdown(std::span<const LibraryEntry> library);

}  // namespace weft::reports
