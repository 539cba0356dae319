#pragma once

#include "hw/schedule/schedule.h"

namespace weft::test {

enum class Delays : bool { Without, With };

/// Inside a RapidCheck property. Weights of zero, tasks that are alike, common factors and huge weights are all
/// frequent, and the tasks are not declared in topological order. A failure shows the graph.
hw::schedule::TaskGraph random_task_graph(int least_tasks, int most_tasks, Delays delays);

/// Tries every task on every processor in every order.
hw::schedule::Time brute_force_optimum(const hw::schedule::TaskGraph& graph, hw::schedule::Machine machine);

}  // namespace weft::test
