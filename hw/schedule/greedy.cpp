#include "hw/schedule/greedy.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

#include "hw/schedule/timetable.h"

namespace weft::hw::schedule {
namespace {

/// The longest path from each task to the end, with durations and delays weighted.
std::vector<Time> levels(const TaskGraph& graph, Time per_duration, Time per_delay) {
  std::vector<Time> level(graph.size());
  for (const Task task : graph.order() | std::views::reverse) {
    for (const Link& next : graph.successors(task))
      level[task] = std::max(level[task], (next.delay * per_delay) + level[next.task]);
    level[task] += graph.duration(task) * per_duration;
  }
  return level;
}

/// A task's inputs are everywhere at one time, and at most one processor has them sooner: that of the latest input.
class Dispatcher {
 public:
  Dispatcher(const TaskGraph& graph, std::size_t processors, std::span<const Task> list)
      : graph_(graph),
        list_(list),
        timetable_(graph, processors),
        position_(graph.size()),
        waiting_(graph.size()),
        at_home_(processors) {
    for (std::size_t i = 0; i < list.size(); ++i) position_[list[i]] = i;
    for (Processor processor = 0; processor < processors; ++processor) idle_.insert(idle_.end(), processor);
    for (const Task task : graph.order()) waiting_[task] = graph.predecessors(task).size();
    for (const Task task : graph.order()) {
      if (graph.predecessors(task).empty()) announce(task);
    }
  }

  Schedule run() {
    while (!events_.empty()) {
      now_ = std::get<Time>(events_.top());
      while (!events_.empty() && std::get<Time>(events_.top()) == now_) {
        const auto [time, task, processor] = events_.top();
        events_.pop();
        handle(task, processor);
      }
      while (!idle_.empty() && !offers_.empty()) take_first_offer();
    }
    return timetable_.slots();
  }

 private:
  static constexpr Processor anywhere = -1;
  static constexpr Task nothing = -1;
  /// The task becomes ready on the processor, or without a task the processor becomes idle.
  using Event = std::tuple<Time, Task, Processor>;

  void announce(Task task) {
    Time everywhere = 0;
    Processor home = anywhere;
    for (const Link& input : graph_.predecessors(task)) {
      timetable_.for_each_copy(input.task, [&](const Slot& slot) {
        if (slot.finish + input.delay > everywhere) home = slot.processor;
        everywhere = std::max(everywhere, slot.finish + input.delay);
      });
    }
    events_.emplace(everywhere, task, anywhere);
    if (const Time sooner = timetable_.ready(task, home); sooner < everywhere) events_.emplace(sooner, task, home);
  }

  void handle(Task task, Processor processor) {
    if (task == nothing) {
      idle_.insert(processor);
      offer_from_home(processor);
    } else if (graph_.duration(task) > 0) {
      offers_.emplace(position_[task], processor);
      if (processor != anywhere) at_home_[processor].insert(position_[task]);
    } else if (!timetable_.placed(task)) {
      start(task, processor == anywhere ? 0 : processor);
    }
  }

  void offer_from_home(Processor processor) {
    if (!at_home_[processor].empty()) offers_.emplace(*at_home_[processor].begin(), processor);
  }

  void take_first_offer() {
    const auto [position, processor] = offers_.extract(offers_.begin()).value();
    const Task task = list_[position];
    if (processor == anywhere) {
      if (!timetable_.placed(task)) start(task, *idle_.begin());
    } else if (idle_.contains(processor)) {
      at_home_[processor].erase(position);
      if (!timetable_.placed(task)) start(task, processor);
      offer_from_home(processor);
    }
  }

  void start(Task task, Processor processor) {
    timetable_.place(task, processor, now_);
    if (graph_.duration(task) > 0) {
      idle_.erase(processor);
      events_.emplace(now_ + graph_.duration(task), nothing, processor);
    }
    for (const Link& next : graph_.successors(task)) {
      if (--waiting_[next.task] == 0) announce(next.task);
    }
  }

  const TaskGraph& graph_;
  std::span<const Task> list_;
  Timetable timetable_;
  std::vector<std::size_t> position_;  ///< in the list
  std::vector<std::size_t> waiting_;   ///< predecessors that have not started
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  std::set<Processor> idle_;
  std::vector<std::set<std::size_t>> at_home_;  ///< positions of the tasks whose inputs came first to each processor
  /// Positions of ready tasks, and where. An offer to a busy processor is dropped, and made again when that is idle.
  std::set<std::pair<std::size_t, Processor>> offers_;
  Time now_ = 0;
};

/// Repeats on `processor` the ancestors that keep `task` waiting, as far as that helps, spending at most `copies`.
void repeat_inputs(const TaskGraph& graph, Timetable& timetable, Task task, Processor processor, int& copies) {
  Time best = timetable.earliest_start(task, processor);
  std::size_t best_size = timetable.slots().size();
  while (copies > 0 && timetable.free()[processor] < best && !graph.predecessors(task).empty()) {
    const Link latest = std::ranges::max(graph.predecessors(task), {},
                                         [&](const Link& input) { return timetable.arrival(input, processor); });
    if (timetable.runs_on(latest.task, processor)) break;
    --copies;
    repeat_inputs(graph, timetable, latest.task, processor, copies);
    timetable.place(latest.task, processor);
    if (const Time start = timetable.earliest_start(task, processor); start < best) {
      best = start;
      best_size = timetable.slots().size();
    }
  }
  timetable.keep_first(best_size);
}

/// The processors of the task's latest inputs, and the one that is free first.
std::set<Processor> candidates(const TaskGraph& graph, const Timetable& timetable, Task task) {
  constexpr std::size_t most = 6;
  std::vector<std::pair<Time, Processor>> inputs;
  for (const Link& input : graph.predecessors(task))
    timetable.for_each_copy(input.task,
                            [&](const Slot& copy) { inputs.emplace_back(copy.finish + input.delay, copy.processor); });
  std::ranges::sort(inputs, std::greater());
  std::set<Processor> chosen{
      static_cast<Processor>(std::ranges::min_element(timetable.free()) - timetable.free().begin())};
  for (const auto& [arrival, processor] : inputs) {
    if (chosen.size() < most) chosen.insert(processor);
  }
  return chosen;
}

}  // namespace

std::vector<Task> list_for(const TaskGraph& graph, Rule rule) {
  std::vector<Task> list(graph.size());
  std::iota(list.begin(), list.end(), 0);
  if (rule != Rule::LongestFirst && rule != Rule::CriticalPath) return list;
  const std::vector<Time> priority = rule == Rule::LongestFirst ? graph.durations() : levels(graph, 1, 1);
  std::ranges::stable_sort(list, std::greater(), [&](Task task) { return priority[task]; });
  return list;
}

Schedule list_schedule(const TaskGraph& graph, std::size_t processors, std::span<const Task> list) {
  return Dispatcher(graph, processors, list).run();
}

Time graham_guarantee(const TaskGraph& graph, std::size_t processors) {
  const auto m = static_cast<Time>(processors);
  return (graph.work() + std::ranges::max(levels(graph, m - 1, m == 1 ? 0 : m))) / m;
}

Schedule duplicating_schedule(const TaskGraph& graph, std::size_t processors) {
  constexpr int copies_for_a_task = 16;
  const std::vector<Time> level = levels(graph, 1, 1);
  std::vector<Task> order = graph.order();
  std::ranges::stable_sort(order, std::greater(), [&](Task task) { return level[task]; });
  Timetable timetable(graph, processors);
  for (const Task task : order) {
    const std::size_t size = timetable.slots().size();
    const auto attempt = [&](Processor processor) {
      timetable.keep_first(size);
      int copies = copies_for_a_task;
      repeat_inputs(graph, timetable, task, processor, copies);
      timetable.place(task, processor);
      return std::tuple(timetable.slots().back().start, timetable.slots().size(), processor);
    };
    std::tuple best(never, size, Processor{0});
    for (const Processor processor : candidates(graph, timetable, task)) best = std::min(best, attempt(processor));
    attempt(std::get<Processor>(best));
  }
  return tidied(graph, processors, timetable.slots());
}

}  // namespace weft::hw::schedule
