#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "hw/schedule/schedule.h"

namespace weft::hw::schedule {
namespace {

std::optional<std::string> find_overlap(Schedule slots) {
  std::erase_if(slots, [](const Slot& slot) { return slot.start == slot.finish; });
  std::ranges::sort(slots, {}, [](const Slot& slot) { return std::tuple(slot.processor, slot.start); });
  const auto first = std::ranges::adjacent_find(
      slots, [](const Slot& a, const Slot& b) { return a.processor == b.processor && b.start < a.finish; });
  if (first == slots.end()) return std::nullopt;
  return fmt::format("tasks {} and {} overlap", first->task, std::next(first)->task);
}

}  // namespace

std::optional<std::string> find_flaw(const TaskGraph& graph, Machine machine, const Schedule& schedule) {
  std::vector<Schedule> copies(graph.size());
  for (const Slot& slot : schedule) {
    if (slot.task >= graph.size() || slot.processor >= machine.processors || slot.start < 0)
      return fmt::format("task {} is out of range", slot.task);
    if (slot.finish - slot.start != graph.duration(slot.task))
      return fmt::format("task {} has the wrong length", slot.task);
    for (const Slot& other : copies[slot.task]) {
      if (!machine.duplicate || other.processor == slot.processor) return fmt::format("task {} runs twice", slot.task);
    }
    copies[slot.task].push_back(slot);
  }
  if (const auto missing = std::ranges::find_if(copies, &Schedule::empty); missing != copies.end())
    return fmt::format("task {} never runs", missing - copies.begin());
  for (const Edge& edge : graph.edges()) {
    for (const Slot& consumer : copies[edge.to]) {
      const auto supplies = [&](const Slot& producer) {
        return producer.finish + (producer.processor == consumer.processor ? 0 : edge.delay) <= consumer.start;
      };
      if (std::ranges::none_of(copies[edge.from], supplies))
        return fmt::format("task {} starts before the result of task {} arrives", edge.to, edge.from);
    }
  }
  return find_overlap(schedule);
}

Schedule checked(const TaskGraph& graph, Machine machine, Schedule schedule) {
  if (const auto flaw = find_flaw(graph, machine, schedule)) throw std::logic_error("a schedule is invalid: " + *flaw);
  return schedule;
}

}  // namespace weft::hw::schedule
