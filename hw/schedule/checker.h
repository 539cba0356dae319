#pragma once

#include <optional>
#include <string>

#include "hw/schedule/schedule.h"

namespace weft::hw::schedule {

/// The first rule that the schedule breaks. This shares no code with anything that makes schedules.
std::optional<std::string> find_flaw(const TaskGraph& graph, Machine machine, const Schedule& schedule);

/// Every schedule passes here before it is shown. Throws std::logic_error.
Schedule checked(const TaskGraph& graph, Machine machine, Schedule schedule);

}  // namespace weft::hw::schedule
