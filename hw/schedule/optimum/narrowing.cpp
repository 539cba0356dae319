#include <algorithm>

#include "hw/schedule/optimum/windows.h"

namespace weft::hw::schedule {

bool Propagator::narrow(Windows& windows) {
  target_ = windows.target;
  int quiet = 0;
  for (Side side = Front; quiet < 2; side = opposite(side)) {
    changed_ = false;
    if (!sweep(windows, side)) return false;
    quiet = changed_ ? 0 : quiet + 1;
  }
  return true;
}

bool Propagator::sweep(Windows& windows, Side side) {
  const Problem& problem = *problems_[side];
  for (const auto& pair : windows.sequenced) {
    const Task first = pair[side];
    const Processor column = windows.homes[first];
    Time& head = windows.margin(side, pair[opposite(side)], column);
    const Time after = windows.margin(side, first, column) + problem.duration(first);
    changed_ |= after > head;
    head = std::max(head, after);
  }
  collect_blocks(windows, side);
  return std::ranges::all_of(problem.graph.order(), [&](Task task) { return narrow_task(windows, side, task); });
}

bool Propagator::narrow_task(Windows& windows, Side side, Task task) {
  const Time duration = problems_[side]->duration(task);
  Reach& reach = reach_[task] = {};
  for (Processor column = 0; column < windows.columns(); ++column) {
    if (!windows.allows(task, column)) continue;
    Time& head = windows.margin(side, task, column);
    const Time tail = windows.margin(opposite(side), task, column);
    Time later = std::max(head, head_after_inputs(windows, side, task, column));
    if (duration > 0 && later < never) later = head_after_blocks({later, duration, tail, task}, column);
    if (later + duration + tail > windows.target) {
      windows.forbid(task, column);
      changed_ = true;
      continue;
    }
    changed_ |= later > head;
    head = later;
    reach.second = std::min(reach.second, windows.copies(column) > 1 ? head : std::max(head, reach.first));
    if (head < reach.first) reach = {head, reach.second, column};
  }
  if (reach.first == never) {
    culprit_ = task;
    return false;
  }
  if (reach.second == never && windows.homes[task] == Windows::undecided) {
    // If this is a processor without tasks, it is the last, so no column is added.
    windows.assign(task, reach.where);
    changed_ = true;
  }
  return true;
}

void Propagator::collect_blocks(const Windows& windows, Side side) {
  assigned_.resize(windows.processors);
  blocks_.resize(windows.processors);
  for (Processor column = 0; column < windows.columns(); ++column) assigned_[column].clear();
  for (Task task = 0; task < windows.tasks; ++task) {
    const Processor home = windows.homes[task];
    const Time duration = problems_[side]->duration(task);
    if (home == Windows::undecided || duration == 0) continue;
    assigned_[home].push_back(
        {windows.margin(side, task, home), duration, windows.margin(opposite(side), task, home), task});
  }
  for (Processor column = 0; column < windows.columns(); ++column) {
    std::ranges::sort(assigned_[column], {}, &AssignedTask::head);
    blocks_[column].clear();
    for (const AssignedTask& last : assigned_[column]) {
      if (std::ranges::count(blocks_[column], last.tail, &Block::tail) > 0) continue;
      Time finish = 0;
      for (const AssignedTask& other : assigned_[column]) {
        if (other.tail >= last.tail) finish = std::max(finish, other.head) + other.duration;
      }
      blocks_[column].push_back({last.tail, finish});
    }
  }
}

/// After its inputs, and after the assigned tasks that are its ancestors or have no time to follow it.
Time Propagator::head_after_inputs(const Windows& windows, Side side, Task task, Processor column) {
  const Problem& problem = *problems_[side];
  const Time finish = windows.margin(side, task, column) + problem.duration(task);
  local_.clear();
  for (const AssignedTask& other : assigned_[column]) {
    const bool cannot_follow = problem.duration(task) > 0 && finish + other.duration + other.tail > windows.target;
    if (other.task != task && (cannot_follow || problem.ancestors[task][other.task]))
      local_.add(windows.margin(side, other.task, column), other.duration);
  }
  Time head = 0;
  inputs_.clear();
  for (const auto& [input, delay] : problem.graph.predecessors(task)) {
    const Time duration = problem.duration(input);
    const Reach& reach = reach_[input];
    const Time remote = (reach.where == column ? reach.second : reach.first) + duration + delay;
    const Time here = windows.margin(side, input, column);
    head = std::max(head, std::min(remote, here + duration));
    if (here + duration < remote && windows.homes[input] == Windows::undecided)
      inputs_.push_back({here, duration, remote});
  }
  return std::max(head, local_.finish_with(inputs_));
}

/// Edge finding: if a block and the task cannot all be done by the block's deadline, the task comes after it.
Time Propagator::head_after_blocks(const AssignedTask& task, Processor column) const {
  Time head = task.head;
  for (const Block& block : blocks_[column]) {
    if (block.finish <= head) continue;
    if (std::max(block.finish, task.head) + task.duration + block.tail <= target_) continue;
    Time without = 0;
    Time with = task.head + task.duration;  // in the order of heads
    for (const AssignedTask& other : assigned_[column]) {
      if (other.tail < block.tail || other.task == task.task) continue;
      without = std::max(without, other.head) + other.duration;
      with = other.head <= task.head ? std::max(without, task.head) + task.duration
                                     : std::max(with, other.head) + other.duration;
    }
    if (with + block.tail > target_) head = std::max(head, without);
  }
  return head;
}

}  // namespace weft::hw::schedule
