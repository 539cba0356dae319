#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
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
  /// Returns how many processors a column stands for.
  std::size_t copies(Processor column) const { return column < used ? 1 : processors - used; }

  /// Returns the least time before the task, or after it.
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

/// Shrinks windows by what precedence, delays and each processor's own tasks imply.
class Propagator {
 public:
  Propagator(const Problem& problem, const Problem& mirror) : problems_{&problem, &mirror}, reach_(problem.size()) {}

  /// Propagates to a fixed point, and assigns each task with one processor left. Returns false if a task has none.
  bool narrow(Windows& windows);
  /// Returns the task that was left without a processor.
  Task culprit() const { return culprit_; }

 private:
  /// A task that is assigned, with margins as seen from one side.
  struct AssignedTask {
    Time head;
    Time duration;
    Time tail;
    Task task;
  };
  /// The assigned tasks whose tails are at least `tail` cannot all be done before `finish`.
  struct Block {
    Time tail;
    Time finish;
  };
  /// The two least heads of a task, on different processors.
  struct Reach {
    Time first = never;
    Time second = never;
    Processor where = 0;
  };

  bool sweep(Windows& windows, Side side);
  bool narrow_task(Windows& windows, Side side, Task task);
  void collect_blocks(const Windows& windows, Side side);
  Time head_after_inputs(const Windows& windows, Side side, Task task, Processor column);
  Time head_after_blocks(const AssignedTask& task, Processor column) const;

  std::array<const Problem*, 2> problems_;
  std::vector<std::vector<AssignedTask>> assigned_;  ///< each column's tasks, by head
  std::vector<std::vector<Block>> blocks_;
  std::vector<Reach> reach_;
  LocalWork local_;
  std::vector<LocalWork::Input> inputs_;
  Time target_ = 0;
  bool changed_ = false;
  Task culprit_ = 0;
};

/// Tells whether the processors can hold all the work, given the time that each must waste.
class Packing {
 public:
  explicit Packing(const TaskGraph& graph) : graph_(graph) {}

  bool fits(const Windows& windows);

 private:
  struct Item {
    Time deadline;
    Time duration;
    bool assigned;
  };

  /// Returns the most work that the processor can take, or less than 0 if it cannot take even its own.
  Time capacity(const Windows& windows, Processor column, Side side);
  Time largest_sum(Time limit);
  /// Returns the least total time before the processors' first tasks, or after their last, which all differ.
  Time idle_at_edge(const Windows& windows, Side side);

  const TaskGraph& graph_;
  std::vector<Item> items_;
  std::vector<std::uint64_t> sums_;  ///< a bit for each
  std::vector<Time> costs_;
};

}  // namespace weft::hw::schedule
