#include "hw/schedule/incumbent.h"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "hw/schedule/bounds.h"
#include "hw/schedule/schedule.h"
#include "hw/schedule/timetable.h"

namespace weft::hw::schedule {

Incumbent::Incumbent(const TaskGraph& graph, Machine machine) : graph_(graph), machine_(machine) {
  raise(work_bound(graph, machine.processors), Proof::Work);
  raise(critical_path(graph), Proof::CriticalPath);
}

Optimum Incumbent::best() const {
  const std::scoped_lock lock(mutex_);
  return best_;
}

void Incumbent::offer(Schedule schedule, FoundBy found_by) {
  if (makespan(schedule) >= upper()) return;
  schedule = tidied(graph_, machine_.processors, checked(graph_, machine_, std::move(schedule)));
  schedule = checked(graph_, machine_, std::move(schedule));
  const std::scoped_lock lock(mutex_);
  if (makespan(schedule) >= best_.makespan) return;
  best_.makespan = makespan(schedule);
  best_.schedule = std::move(schedule);
  best_.found_by = found_by;
  publish();
}

void Incumbent::raise(Time bound, Proof proof) {
  const std::scoped_lock lock(mutex_);
  if (bound <= best_.lower_bound) return;
  best_.lower_bound = bound;
  best_.proof = proof;
  publish();
}

void Incumbent::publish() {
  if (best_.lower_bound > best_.makespan)
    throw std::logic_error(fmt::format("a schedule of {} refutes the bound {}", best_.makespan, best_.lower_bound));
  lower_ = best_.lower_bound;
  upper_ = best_.makespan;
}

}  // namespace weft::hw::schedule
