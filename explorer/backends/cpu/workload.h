#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <utility>
#include <vector>

#include "explorer/distributed/exchange.h"
#include "explorer/store/visited_set.h"

namespace weft::explorer {

/// Gives each of its tasks to one thread, in order.
template <class Task>
class WorkQueue {
 public:
  /// Replaces the tasks. No thread may be taking one meanwhile.
  void load(std::vector<Task> tasks) {
    tasks_ = std::move(tasks);
    next_ = 0;
  }

  /// Returns the next task, or an empty one once all are taken.
  Task take() {
    if (left() == 0) return {};
    const std::size_t position = next_.fetch_add(1, std::memory_order_relaxed);
    return position < tasks_.size() ? tasks_[position] : Task{};
  }

  const std::vector<Task>& tasks() const { return tasks_; }
  std::size_t taken() const { return std::min(next_.load(std::memory_order_relaxed), tasks_.size()); }
  std::size_t left() const { return tasks_.size() - taken(); }

 private:
  std::vector<Task> tasks_;
  alignas(64) std::atomic<std::size_t> next_ = 0;
};

/// Tells the states of the level under way from those of earlier ones.
struct Frontier {
  StateId first_free = 0;       ///< the first free id when the level began
  std::vector<Segment> unused;  ///< ids below that, which threads had taken and not used

  bool contains(StateId id) const {
    return id >= first_free ||
           std::ranges::any_of(unused, [&](Segment ids) { return ids.begin <= id && id < ids.end; });
  }
};

/// What the threads of one rank work on together.
struct Workload {
  VisitedSet& visited;
  Control& control;
  std::size_t batch_size = 0;
  bool finishes_tasks = false;  ///< a stop waits for the tasks that were taken, so that no work is half done

  std::size_t depth = 0;  ///< the depth of the level under way
  Frontier frontier;
  WorkQueue<Segment> parents;
  WorkQueue<Arrival> arrivals;
  bool arrivals_only = false;
  WorkQueue<MutableStates> given;  ///< states from a checkpoint, or a great many initial ones
  bool is_restoring = false;

  std::chrono::steady_clock::time_point pause_at;
  std::atomic<bool> halted = false;  ///< no more parents are taken in this round

  bool has_parents() const { return !is_restoring && !halted && parents.left() > 0; }
};

}  // namespace weft::explorer
