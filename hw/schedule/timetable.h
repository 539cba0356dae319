#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "hw/schedule/schedule.h"

namespace weft::hw::schedule {

/// A schedule that grows at the end of each processor, and can take its steps back.
class Timetable {
 public:
  Timetable(const TaskGraph& graph, std::size_t processors)
      : graph_(graph), free_(processors), last_copy_(graph.size(), none) {}

  const Schedule& slots() const { return slots_; }
  /// Returns when each processor is through with what it has.
  const std::vector<Time>& free() const { return free_; }
  bool placed(Task task) const { return last_copy_[task] != none; }

  template <class Action>
  void for_each_copy(Task task, Action action) const {
    for (std::uint32_t at = last_copy_[task]; at != none; at = steps_[at].earlier_copy) action(slots_[at]);
  }

  bool runs_on(Task task, Processor processor) const {
    bool found = false;
    for_each_copy(task, [&](const Slot& copy) { found |= copy.processor == processor; });
    return found;
  }

  /// Returns when the result of a predecessor is on the processor; `never` if it has not been placed.
  Time arrival(const Link& input, Processor processor) const {
    Time first = never;
    for_each_copy(input.task, [&](const Slot& copy) {
      first = std::min(first, copy.finish + (copy.processor == processor ? 0 : input.delay));
    });
    return first;
  }

  /// Returns when the results of all predecessors are on the processor.
  Time ready(Task task, Processor processor) const {
    Time last = 0;
    for (const Link& input : graph_.predecessors(task)) last = std::max(last, arrival(input, processor));
    return last;
  }

  Time earliest_start(Task task, Processor processor) const {
    return std::max(ready(task, processor), graph_.duration(task) > 0 ? free_[processor] : 0);
  }

  void place(Task task, Processor processor, Time start) {
    steps_.push_back({last_copy_[task], free_[processor]});
    last_copy_[task] = static_cast<std::uint32_t>(slots_.size());
    slots_.push_back({task, processor, start, start + graph_.duration(task)});
    if (graph_.duration(task) > 0) free_[processor] = slots_.back().finish;
  }
  void place(Task task, Processor processor) { place(task, processor, earliest_start(task, processor)); }

  void keep_first(std::size_t count) {
    for (; slots_.size() > count; slots_.pop_back(), steps_.pop_back()) {
      last_copy_[slots_.back().task] = steps_.back().earlier_copy;
      free_[slots_.back().processor] = steps_.back().free_before;
    }
  }

 private:
  static constexpr std::uint32_t none = -1;
  struct Step {
    std::uint32_t earlier_copy;
    Time free_before;
  };

  const TaskGraph& graph_;
  Schedule slots_;
  std::vector<Step> steps_;  ///< one for each slot
  std::vector<Time> free_;
  std::vector<std::uint32_t> last_copy_;
};

/// Sorts by start, with every slot after those that supply it.
void sort_by_start(const TaskGraph& graph, Schedule& schedule);

/// Gives each slot the processor that is free first. The graph must be without delays, where any would do.
Schedule with_processors(const TaskGraph& graph, std::size_t processors, Schedule schedule);

/// Returns a valid schedule without the copies that supply nobody, each slot as early as its order allows, and the
/// processors numbered as they come into use. It is no longer than before.
Schedule tidied(const TaskGraph& graph, std::size_t processors, Schedule schedule);

}  // namespace weft::hw::schedule
