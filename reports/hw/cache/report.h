#pragma once

#include <string>

#include "hw/cache/analysis.h"
#include "reports/format/terminal.h"

namespace weft::reports {

std::string to_text(const hw::cache::Analysis& analysis, const Terminal& terminal);
std::string to_json(const hw::cache::Analysis& analysis);
std::string to_page(const hw::cache::Analysis& analysis);

/// Returns text such as `32 KiB, 8-way, 64-byte lines, LRU, write-back`.
std::string summary_of(const hw::cache::Analysis& analysis);

}  // namespace weft::reports
