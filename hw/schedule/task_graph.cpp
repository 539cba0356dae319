#include "hw/schedule/task_graph.h"

#include <algorithm>
#include <numeric>

#include "hw/graph.h"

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
  std::vector<Task> sources;
  for (Task task = 0; task < size(); ++task) {
    waiting[task] = predecessors(task).size();
    if (waiting[task] == 0) sources.push_back(task);
  }
  // Ties between schedules depend on Kahn's order, which Boost's topological_sort does not give.
  graph::breadth_first(size(), sources, [&](Task task, std::vector<Task>& released) {
    ranks_[task] = order_.size();
    order_.push_back(task);
    for (const Link& next : successors(task)) {
      if (--waiting[next.task] == 0) released.push_back(next.task);
    }
  });
  if (order_.size() == size()) return;
  graph::SuccessorLists inputs(size());
  for (const Edge& edge : edges_) inputs[edge.to].push_back(edge.from);
  const std::vector<Task> backward = graph::find_cycle(inputs);
  throw Cycle({backward.rbegin(), backward.rend()});
}

TaskGraph TaskGraph::reversed() const {
  std::vector<Edge> turned = edges_;
  for (Edge& edge : turned) std::swap(edge.from, edge.to);
  return {durations_, std::move(turned)};
}

}  // namespace weft::hw::schedule
