#include "hw/schedule/anomalies.h"

#include <utility>

#include "hw/schedule/schedule.h"

namespace weft::hw::schedule {
namespace {

using Kind = Change::Kind;

TaskGraph changed(const TaskGraph& graph, const Change& change) {
  std::vector<Time> durations = graph.durations();
  for (Task task = 0; task < graph.size(); ++task) {
    const bool is_meant = change.kind == Kind::ShortenAll || (change.kind == Kind::ShortenTask && task == change.task);
    if (is_meant && durations[task] > 1) --durations[task];
  }
  std::vector<Edge> edges = graph.edges();
  std::erase_if(edges, [&](const Edge& edge) {
    return edge.from == change.task &&
           (change.kind == Kind::DropEdges || (change.kind == Kind::DropEdge && edge.to == change.successor));
  });
  return {std::move(durations), std::move(edges)};
}

}  // namespace

std::vector<Change> changes_to(const TaskGraph& graph) {
  std::vector<Change> changes{{Kind::AddProcessor}, {Kind::ShortenAll}};
  for (Task task = 0; task < graph.size(); ++task) {
    if (graph.duration(task) > 1) changes.push_back({Kind::ShortenTask, task});
  }
  for (const Edge& edge : graph.edges()) changes.push_back({Kind::DropEdge, edge.from, edge.to});
  for (Task task = 0; task < graph.size(); ++task) {
    if (graph.successors(task).size() > 1) changes.push_back({Kind::DropEdges, task});
  }
  return changes;
}

Anomalies find_anomalies(const TaskGraph& graph, std::size_t processors, std::span<const Listing> listings,
                         const std::function<bool()>& stopped) {
  std::vector<Time> before;
  for (const Listing& listing : listings) before.push_back(makespan(list_schedule(graph, processors, listing.list)));
  const std::vector<Change> changes = changes_to(graph);
  Anomalies anomalies{.changes = changes.size()};
  for (; anomalies.tried < changes.size() && !stopped(); ++anomalies.tried) {
    const Change& change = changes[anomalies.tried];
    const TaskGraph easier = changed(graph, change);
    const Machine machine{processors + (change.kind == Kind::AddProcessor ? 1 : 0)};
    for (std::size_t i = 0; i < listings.size(); ++i) {
      Schedule after = list_schedule(easier, machine.processors, listings[i].list);
      if (makespan(after) <= before[i]) continue;
      anomalies.found.push_back(
          {change, listings[i].rule, before[i], makespan(checked(easier, machine, std::move(after)))});
    }
  }
  return anomalies;
}

}  // namespace weft::hw::schedule
