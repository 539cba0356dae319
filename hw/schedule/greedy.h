#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hw/schedule/schedule.h"

namespace weft::hw::schedule {

/// How a greedy schedule was made. All but the last differ only in their list.
enum class Rule : std::uint8_t { Given, Declared, LongestFirst, CriticalPath, Duplication };

/// Returns the rule's list. Ties, and a rule without a list of its own, follow the order of declaration.
std::vector<Task> list_for(const TaskGraph& graph, Rule rule);

/// Graham's list scheduling: no processor idles while a task's inputs are on it, and the first such task of the list
/// goes first, to the processor that had them first if that is idle. All that ends at one instant is retired before any
/// pick.
Schedule list_schedule(const TaskGraph& graph, std::size_t processors, std::span<const Task> list);

/// Returns a bound on every list schedule: at any time, all processors are busy or one chain advances.
Time graham_guarantee(const TaskGraph& graph, std::size_t processors);

/// Takes the tasks by critical path, and starts each as early as repeating its ancestors just before it allows.
Schedule duplicating_schedule(const TaskGraph& graph, std::size_t processors);

}  // namespace weft::hw::schedule
