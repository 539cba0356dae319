#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "hw/schedule/task_graph.h"

namespace weft::hw::schedule {

struct Machine {
  std::size_t processors = 1;
  bool duplicate = false;  ///< a task may run once on each processor, and any copy may supply a successor
};

/// One run of a task.
struct Slot {
  Task task = 0;
  Processor processor = 0;
  Time start = 0;
  Time finish = 0;

  bool operator==(const Slot&) const = default;
};

using Schedule = std::vector<Slot>;

inline Time makespan(const Schedule& schedule) {
  return schedule.empty() ? 0 : std::ranges::max(schedule, {}, &Slot::finish).finish;
}

/// Returns the first rule that the schedule breaks. This shares no code with anything that makes schedules.
std::optional<std::string> find_flaw(const TaskGraph& graph, Machine machine, const Schedule& schedule);

/// Every schedule passes here before it is shown. Throws std::logic_error.
Schedule checked(const TaskGraph& graph, Machine machine, Schedule schedule);

}  // namespace weft::hw::schedule
