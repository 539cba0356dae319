#pragma once

#include <cstddef>
#include <vector>

#include "hw/schedule/bounds.h"
#include "hw/schedule/incumbent.h"

namespace weft::hw::schedule {

/// A task graph made ready for search, in one direction of time.
struct Problem {
  TaskGraph graph;  ///< without the edges that others imply
  std::size_t processors = 1;
  bool duplicate = false;
  TaskSet copyable;                ///< the tasks worth copying, if there is duplication
  bool mirrored = false;           ///< time runs backward
  std::vector<TaskSet> ancestors;  ///< each task's ancestors; empty for a large graph, as are the descendants
  std::vector<TaskSet> descendants;
  std::vector<Time> heads;  ///< no copy of a task starts sooner
  std::vector<Time> tails;  ///< the least time from the end of its first copy to the end of all

  std::size_t size() const { return graph.size(); }
  Time duration(Task task) const { return graph.duration(task); }
  /// Returns how much hangs on where the task runs: its duration, and the delays of all its edges.
  Time weight(Task task) const;
  bool may_copy(Task task) const { return duplicate && copyable[task]; }
  bool is_small() const { return !ancestors.empty(); }
};

/// Returns the tasks whose second copy can be of use: to a second successor, or to a copy of their one successor.
TaskSet copyable_tasks(const TaskGraph& graph);

/// Drops the delays that copies could spare. The first copies of any schedule with duplication, but for those of no
/// use, are a schedule of this graph.
TaskGraph with_free_copies(const TaskGraph& graph, const TaskSet& copyable);

/// The bounds that the solvers share: the Incumbent, with time counted in the largest unit that divides every weight.
class SharedBounds {
 public:
  explicit SharedBounds(Incumbent& incumbent);

  const Problem& forward() const { return forward_; }
  /// Returns the mirror image, which has the same optimum, unless tasks may be duplicated.
  const Problem& backward() const { return backward_; }

  Time lower() const { return (incumbent_.lower() + unit_ - 1) / unit_; }
  Time upper() const { return incumbent_.upper() / unit_; }
  /// Would it be news whether a schedule of this length exists?
  bool is_open(Time target) const { return lower() <= target && target < upper(); }

  /// Returns the best schedule so far, in the terms of `problem`, for a search to start from.
  Schedule best(const Problem& problem) const;
  void offer(const Problem& problem, Schedule schedule, FoundBy found_by);
  /// Records that no schedule ends by `target`.
  void refute(Time target, Proof proof) { incumbent_.raise((target + 1) * unit_, proof); }

 private:
  Incumbent& incumbent_;
  Time unit_;
  Problem forward_;
  Problem backward_;
};

}  // namespace weft::hw::schedule
