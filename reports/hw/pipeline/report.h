#pragma once

#include <string>

#include "hw/pipeline/study.h"
#include "reports/format/terminal.h"

namespace weft::reports {

/// With `show_assembly`, it ends with the code that was unrolled or optimized.
std::string to_text(const hw::pipeline::Study& study, bool show_assembly, const Terminal& terminal);
std::string to_json(const hw::pipeline::Study& study);
std::string to_page(const hw::pipeline::Study& study);

}  // namespace weft::reports
