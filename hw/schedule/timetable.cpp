#include "hw/schedule/timetable.h"

#include <map>
#include <ranges>
#include <set>
#include <tuple>

namespace weft::hw::schedule {
namespace {

/// Successors first. A consumer is supplied by the first copy if its message is in time, or else by the one beside it.
Schedule without_idle_copies(const TaskGraph& graph, const Schedule& sorted) {
  std::vector<Schedule> copies(graph.size());
  for (const Slot& slot : sorted) copies[slot.task].push_back(slot);
  Schedule kept;
  for (const Task task : graph.order() | std::views::reverse) {
    const Slot first = copies[task].front();
    std::set<Processor> needed;
    for (const Link& output : graph.successors(task)) {
      for (const Slot& consumer : copies[output.task])
        needed.insert(first.finish + output.delay <= consumer.start ? first.processor : consumer.processor);
    }
    if (needed.empty()) needed.insert(first.processor);
    std::erase_if(copies[task], [&](const Slot& copy) { return !needed.contains(copy.processor); });
    kept.insert(kept.end(), copies[task].begin(), copies[task].end());
  }
  return kept;
}

}  // namespace

void sort_by_start(const TaskGraph& graph, Schedule& schedule) {
  std::ranges::sort(schedule, {},
                    [&](const Slot& slot) { return std::tuple(slot.start, graph.rank(slot.task), slot.processor); });
}

Schedule with_processors(const TaskGraph& graph, std::size_t processors, Schedule schedule) {
  sort_by_start(graph, schedule);
  std::vector<Time> free(processors);
  for (Slot& slot : schedule) {
    const auto first = std::ranges::min_element(free);
    slot.processor = static_cast<Processor>(first - free.begin());
    if (slot.finish > slot.start) *first = slot.finish;
  }
  return schedule;
}

Schedule tidied(const TaskGraph& graph, std::size_t processors, Schedule schedule) {
  sort_by_start(graph, schedule);
  if (schedule.size() > graph.size()) {
    schedule = without_idle_copies(graph, schedule);
    sort_by_start(graph, schedule);
  }
  Timetable timetable(graph, processors);
  std::map<Processor, Processor> numbers;
  for (const Slot& slot : schedule)
    timetable.place(slot.task, numbers.try_emplace(slot.processor, numbers.size()).first->second);
  schedule = timetable.slots();
  sort_by_start(graph, schedule);
  return schedule;
}

}  // namespace weft::hw::schedule
