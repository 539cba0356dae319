#include "hw/schedule/speedup.h"

#include <cmath>
#include <map>

#include "hw/schedule/bounds.h"

namespace weft::hw::schedule {

std::vector<Phase> parallelism_profile(const TaskGraph& graph) {
  const std::vector<Time> starts = earliest_starts(graph);
  std::map<Time, std::ptrdiff_t> changes;
  for (const Task task : graph.order()) {
    ++changes[starts[task]];
    --changes[starts[task] + graph.duration(task)];
  }
  std::vector<Phase> profile;
  std::size_t running = 0;
  for (const auto& [time, change] : changes) {
    if (change == 0) continue;
    if (!profile.empty()) profile.back().finish = time;
    running += change;
    if (running > 0) profile.push_back({time, time, running});
  }
  return profile;
}

double serial_fraction(const std::vector<Phase>& profile) {
  Time serial = 0;
  Time work = 0;
  for (const Phase& phase : profile) {
    work += (phase.finish - phase.start) * static_cast<Time>(phase.tasks);
    if (phase.tasks == 1) serial += phase.finish - phase.start;
  }
  return work == 0 ? 1 : static_cast<double>(serial) / static_cast<double>(work);
}

double scaled_speedup(double serial_fraction, std::size_t processors, double growth) {
  const auto count = static_cast<double>(processors);
  const double parallel = (1 - serial_fraction) * std::pow(count, growth);
  return (serial_fraction + parallel) / (serial_fraction + (parallel / count));
}

}  // namespace weft::hw::schedule
