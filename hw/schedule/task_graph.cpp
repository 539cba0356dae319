#include "hw/schedule/task_graph.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace weft::hw::schedule {

TaskGraph::Adjacency::Adjacency(std::size_t tasks, std::span<const Edge> edges, Task Edge::* near, Task Edge::* far)
    : starts_(tasks + 1), links_(edges.size()) {
  for (const Edge& edge : edges) ++starts_[edge.*near + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<std::size_t> next = starts_;
  for (const Edge& edge : edges) links_[next[edge.*near]++] = {edge.*far, edge.delay};
}

TaskGraph::TaskGraph(std::vector<Time> durations, std::vector<Edge> edges)
    : durations_(std::move(durations)),
      edges_(std::move(edges)),
      predecessors_(size(), edges_, &Edge::to, &Edge::from),
      successors_(size(), edges_, &Edge::from, &Edge::to),
      ranks_(size()),
      work_(std::reduce(durations_.begin(), durations_.end())),
      has_delays_(std::ranges::any_of(edges_, [](const Edge& edge) { return edge.delay > 0; })) {
  std::vector<std::size_t> waiting(size());
  for (Task task = 0; task < size(); ++task) {
    waiting[task] = predecessors(task).size();
    if (waiting[task] == 0) order_.push_back(task);
  }
  for (std::size_t rank = 0; rank < order_.size(); ++rank) {
    ranks_[order_[rank]] = rank;
    for (const Link& next : successors(order_[rank])) {
      if (--waiting[next.task] == 0) order_.push_back(next.task);
    }
  }
  if (order_.size() < size()) throw Cycle(find_cycle(waiting));
}

/// Whoever still waits has a predecessor that does, so a walk backward must come round.
std::vector<Task> TaskGraph::find_cycle(std::span<const std::size_t> waiting) const {
  const auto waits = [&](Task task) { return waiting[task] > 0; };
  Task task = 0;
  while (!waits(task)) ++task;
  std::vector<Task> walk;
  for (std::vector<bool> seen(size()); !seen[task];) {
    seen[task] = true;
    walk.push_back(task);
    task = std::ranges::find_if(predecessors(task), waits, &Link::task)->task;
  }
  walk.erase(walk.begin(), std::ranges::find(walk, task));
  std::ranges::reverse(walk);
  return walk;
}

TaskGraph TaskGraph::reversed() const {
  std::vector<Edge> turned = edges_;
  for (Edge& edge : turned) std::swap(edge.from, edge.to);
  return {durations_, std::move(turned)};
}

}  // namespace weft::hw::schedule
