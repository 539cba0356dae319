#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "hw/schedule/optimum/problem.h"

namespace weft::hw::schedule {

/// A direction of time. What is a head in one is a tail in the other.
enum Side : std::uint8_t { Front, Back };

inline Side opposite(Side side) { return side == Front ? Back : Front; }

/// For each task and processor, when the task could run if it ran there. The processors that have no task yet are all
/// alike, so one column stands for them all.
struct Windows {
  static constexpr Processor undecided = -1;

  Windows(const Problem& problem, Time end) : tasks(problem.size()), processors(problem.processors), target(end) {
    for (Task task = 0; task < tasks; ++task) cells.push_back({problem.heads[task], problem.tails[task]});
    homes.assign(tasks, undecided);
  }

  std::size_t columns() const { return cells.size() / tasks; }
  /// How many processors a column stands for.
  std::size_t copies(Processor column) const { return column < used ? 1 : processors - used; }

  /// The least time before the task, or after it.
  Time margin(Side side, Task task, Processor column) const { return cells[(column * tasks) + task][side]; }
  Time& margin(Side side, Task task, Processor column) { return cells[(column * tasks) + task][side]; }
  bool allows(Task task, Processor column) const { return margin(Front, task, column) != never; }
  void forbid(Task task, Processor column) { cells[(column * tasks) + task] = {never, never}; }

  void assign(Task task, Processor column) {
    const bool is_new = column == used;
    if (is_new) ++used;
    if (is_new && used < processors) {
      cells.resize(cells.size() + tasks);
      std::copy_n(&cells[column * tasks], tasks, &cells[used * tasks]);
    }
    homes[task] = column;
    for (Processor other = 0; other < columns(); ++other) {
      if (other != column) forbid(task, other);
    }
  }

  std::size_t tasks;
  std::size_t processors;
  Time target;
  std::size_t used = 0;
  std::vector<std::array<Time, 2>> cells;
  std::vector<Processor> homes;
  std::vector<std::array<Task, 2>> sequenced;  ///< pairs on one processor, in the order decided
};

}  // namespace weft::hw::schedule
