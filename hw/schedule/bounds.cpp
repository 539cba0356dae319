#include "hw/schedule/bounds.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace weft::hw::schedule {
namespace {

Time divide_up(Time amount, std::size_t parts) {
  return (amount + static_cast<Time>(parts) - 1) / static_cast<Time>(parts);
}

/// Work that grows at unit rate over each of several intervals.
class WorkProfile {
 public:
  void add(Time begin, Time length) {
    if (length <= 0) return;
    rate_changes_.emplace_back(begin, 1);
    rate_changes_.emplace_back(begin + length, -1);
  }

  /// Calls `action(time, work until then)` wherever the rate changes.
  template <class Action>
  void sweep(Action action) {
    std::ranges::sort(rate_changes_);
    Time before = 0;
    Time work = 0;
    Time rate = 0;
    for (const auto& [time, change] : rate_changes_) {
      work += rate * (time - std::exchange(before, time));
      rate += change;
      action(time, work);
    }
  }

 private:
  std::vector<std::pair<Time, Time>> rate_changes_;
};

/// However early the tasks run, what is left of them at any time must still be spread over the processors.
Time finish_of(const TaskGraph& graph, std::size_t processors, const TaskSet& tasks, std::span<const Time> heads) {
  WorkProfile done;
  Time work = 0;
  for (std::size_t task = tasks.find_first(); task != TaskSet::npos; task = tasks.find_next(task)) {
    done.add(heads[task], graph.durations()[task]);
    work += graph.durations()[task];
  }
  Time finish = 0;
  done.sweep([&](Time time, Time before) { finish = std::max(finish, time + divide_up(work - before, processors)); });
  return finish;
}

/// Where an overloaded interval may begin: if there are too many to try, after the most idleness.
std::vector<Time> interval_starts(const TaskGraph& graph, std::size_t processors, std::span<const Time> heads) {
  WorkProfile done;
  for (const Task task : graph.order()) done.add(heads[task], graph.duration(task));
  std::vector<std::pair<Time, Time>> idle_before;
  done.sweep(
      [&](Time time, Time work) { idle_before.emplace_back((time * static_cast<Time>(processors)) - work, time); });
  std::ranges::sort(idle_before, std::greater());
  idle_before.erase(std::ranges::unique(idle_before).begin(), idle_before.end());
  idle_before.resize(std::min(idle_before.size(), (40'000 / graph.size()) + 1));
  std::vector<Time> starts{0};
  for (const auto& [idle, time] : idle_before) starts.push_back(time);
  return starts;
}

}  // namespace

Time work_bound(const TaskGraph& graph, std::size_t processors) { return divide_up(graph.work(), processors); }

std::vector<Time> earliest_starts(const TaskGraph& graph) {
  std::vector<Time> starts(graph.size());
  for (const Task task : graph.order()) {
    for (const Link& next : graph.successors(task))
      starts[next.task] = std::max(starts[next.task], starts[task] + graph.duration(task));
  }
  return starts;
}

Time critical_path(const TaskGraph& graph) {
  const std::vector<Time> starts = earliest_starts(graph);
  Time longest = 0;
  for (const Task task : graph.order()) longest = std::max(longest, starts[task] + graph.duration(task));
  return longest;
}

std::vector<TaskSet> ancestors_of(const TaskGraph& graph) {
  constexpr std::size_t most_tasks = 1500;
  if (graph.size() > most_tasks) return {};
  std::vector<TaskSet> ancestors(graph.size(), TaskSet(graph.size()));
  for (const Task task : graph.order()) {
    for (const Link& input : graph.predecessors(task)) (ancestors[task] |= ancestors[input.task]).set(input.task);
  }
  return ancestors;
}

std::vector<Time> heads_of(const TaskGraph& graph, std::size_t processors, std::span<const TaskSet> ancestors) {
  std::vector<Time> heads(graph.size());
  for (const Task task : graph.order()) {
    std::vector<LocalWork::Input> inputs;
    for (const auto& [input, delay] : graph.predecessors(task)) {
      const Time finish = heads[input] + graph.duration(input);
      heads[task] = std::max(heads[task], finish);
      if (delay > 0) inputs.push_back({heads[input], graph.duration(input), finish + delay});
    }
    heads[task] = std::max(heads[task], LocalWork().finish_with(inputs));
    if (!ancestors.empty()) heads[task] = std::max(heads[task], finish_of(graph, processors, ancestors[task], heads));
  }
  return heads;
}

bool overloaded(const TaskGraph& graph, std::size_t processors, std::span<const Time> heads,
                std::span<const Time> tails, Time target) {
  if (std::ranges::any_of(graph.order(), [&](Task t) { return heads[t] + graph.duration(t) + tails[t] > target; }))
    return true;
  return std::ranges::any_of(interval_starts(graph, processors, heads), [&](Time begin) {
    WorkProfile inside;
    for (const Task task : graph.order()) {
      const Time duration = graph.duration(task);
      inside.add(std::max(begin, target - tails[task] - duration), std::min(duration, heads[task] + duration - begin));
    }
    bool too_much = false;
    inside.sweep([&](Time end, Time work) { too_much |= work > (end - begin) * static_cast<Time>(processors); });
    return too_much;
  });
}

void LocalWork::add(Time head, Time duration) {
  const std::pair job(head, duration);
  jobs_.insert(std::ranges::upper_bound(jobs_, job), job);
}

Time LocalWork::finish() const {
  Time time = 0;
  for (const auto& [head, duration] : jobs_) time = std::max(time, head) + duration;
  return time;
}

Time LocalWork::finish_with(std::span<Input> inputs) {
  constexpr std::size_t most_jobs = 1000;  // since the work is quadratic
  std::ranges::sort(inputs, std::greater(), &Input::arrival);
  Time best = never;
  Time local = finish();
  for (const Input& input : inputs) {
    if (local >= input.arrival || jobs_.size() >= most_jobs) break;
    best = input.arrival;
    add(input.head, input.duration);
    local = finish();
  }
  return std::min(best, local);
}

}  // namespace weft::hw::schedule
