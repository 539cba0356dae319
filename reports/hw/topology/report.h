#pragma once

#include <string>

#include "hw/topology/analysis.h"
#include "reports/format/terminal.h"

namespace weft::reports {

std::string to_text(const hw::topology::Analysis& analysis, const Terminal& terminal);
std::string to_json(const hw::topology::Analysis& analysis);
std::string to_page(const hw::topology::Analysis& analysis);
/// The channel dependency graph, with the channels of a jam in red.
std::string dependencies_dot(const hw::topology::Analysis& analysis);

}  // namespace weft::reports
