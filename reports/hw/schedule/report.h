#pragma once

#include <chrono>
#include <string>

#include "hw/schedule/reader.h"
#include "hw/schedule/study.h"
#include "reports/format/terminal.h"

namespace weft::reports {

struct ScheduleReport {
  const hw::schedule::TaskFile& file;
  hw::schedule::Findings findings;
  std::chrono::duration<double> time{};
};

std::string to_text(const ScheduleReport& report, const Terminal& terminal);
std::string to_json(const ScheduleReport& report);
std::string to_page(const ScheduleReport& report);

}  // namespace weft::reports
