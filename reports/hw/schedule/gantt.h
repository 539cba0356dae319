#pragma once

#include <span>
#include <string>

#include "hw/schedule/schedule.h"
#include "reports/format/terminal.h"

namespace weft::reports {

struct Chart {
  std::string title;
  const hw::schedule::Schedule& schedule;
};

/// Side by side, on one scale. `|name==` is a task, `#` several that are too short to draw, and `.` idle time.
std::string gantt(const Chart& left, const Chart& right, std::span<const std::string> names, const Terminal& terminal);

}  // namespace weft::reports
