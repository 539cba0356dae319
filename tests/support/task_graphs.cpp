#include "support/task_graphs.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

#include "support/random.h"

namespace weft::test {

using hw::schedule::Edge;
using hw::schedule::never;
using hw::schedule::Task;
using hw::schedule::TaskGraph;
using hw::schedule::Time;

namespace {

class BruteForce {
 public:
  BruteForce(const TaskGraph& graph, hw::schedule::Machine machine)
      : graph_(graph), machine_(machine), finishes_(graph.size() * machine.processors, never), best_(graph.work()) {
    extend(0, 0);
  }

  Time best() const { return best_; }

 private:
  Time& finish(Task task, std::size_t processor) { return finishes_[(task * machine_.processors) + processor]; }

  Time arrival(Task task, std::size_t processor, Time delay) {
    Time first = never;
    for (std::size_t from = 0; from < machine_.processors; ++from)
      first = std::min(first, finish(task, from) + (from == processor ? 0 : delay));
    return first;
  }

  Time start(Task task, std::size_t processor) {
    Time time = 0;
    for (const Edge& edge : graph_.edges()) {
      if (edge.to == task) time = std::max(time, arrival(edge.from, processor, edge.delay));
    }
    for (Task other = 0; other < graph_.size() && graph_.duration(task) > 0; ++other) {
      if (graph_.duration(other) > 0 && finish(other, processor) != never)
        time = std::max(time, finish(other, processor));
    }
    return time;
  }

  void extend(Time end, std::size_t used) {
    if (end >= best_ || !seen_.insert(finishes_).second) return;
    const auto has_run = [&](Task task) { return arrival(task, 0, 0) != never; };
    if (std::ranges::all_of(graph_.order(), has_run)) best_ = end;
    for (Task task = 0; task < graph_.size(); ++task) {
      for (std::size_t processor = 0; processor < std::min(used + 1, machine_.processors); ++processor) {
        if (machine_.duplicate ? finish(task, processor) != never : has_run(task)) continue;
        const Time time = start(task, processor) + graph_.duration(task);
        finish(task, processor) = time;
        extend(std::max(end, time), std::max(used, processor + 1));
        finish(task, processor) = never;
      }
    }
  }

  const TaskGraph& graph_;
  hw::schedule::Machine machine_;
  std::vector<Time> finishes_;
  std::set<std::vector<Time>> seen_;
  Time best_;
};

}  // namespace

TaskGraph random_task_graph(int least_tasks, int most_tasks, Delays delays) {
  const int size = between(least_tasks, most_tasks);
  const Time scale = one_of<Time>({1, 1, 1, 1, 3, 37, 10'000'000});
  const bool jitter = scale > 3 && !one_in(4);
  const auto weight = [&](int most) {
    return one_in(8) ? 0 : (between(1, most) * scale) + (jitter ? between(0, 2) : 0);
  };
  const int longest = one_of({2, 5, 9});
  const int slowest = one_of({1, 4, 15});
  const int sparseness = one_of({2, 3, 6, 12});
  const int hub = one_in(2) ? between(0, size - 1) : -1;  // makes forks and joins

  std::vector<Task> names(size);
  std::iota(names.begin(), names.end(), 0);
  for (int i = 1; i < size; ++i) std::swap(names[i], names[between(0, i)]);
  std::vector<Time> durations(size);
  std::vector<Edge> edges;
  for (int to = 0; to < size; ++to) {
    durations[names[to]] = weight(longest);
    RC_LOG() << names[to] << " [Weight=" << durations[names[to]] << "]; ";
    for (int from = 0; from < to; ++from) {
      if (from != hub && to != hub && !one_in(sparseness)) continue;
      edges.push_back({names[from], names[to], delays == Delays::With ? weight(slowest) : 0});
      RC_LOG() << names[from] << " -> " << names[to] << " [Weight=" << edges.back().delay << "]; ";
    }
  }
  return {std::move(durations), std::move(edges)};
}

Time brute_force_optimum(const TaskGraph& graph, hw::schedule::Machine machine) {
  return BruteForce(graph, machine).best();
}

}  // namespace weft::test
