#include "hw/schedule/optimum/problem.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

namespace weft::hw::schedule {
namespace {

/// If every task starts as soon as it can, it starts at a sum of weights.
Time unit_of(const TaskGraph& graph) {
  Time unit = 0;
  for (const Time duration : graph.durations()) unit = std::gcd(unit, duration);
  for (const Edge& edge : graph.edges()) unit = std::gcd(unit, edge.delay);
  return std::max<Time>(unit, 1);
}

TaskGraph simplified(const TaskGraph& graph, Time unit, std::span<const TaskSet> ancestors) {
  std::vector<Time> durations = graph.durations();
  for (Time& duration : durations) duration /= unit;
  std::vector<Edge> edges;
  for (const Task task : graph.order()) {
    TaskSet implied(ancestors.size());
    for (const Link& input : graph.predecessors(task)) {
      if (!ancestors.empty()) implied |= ancestors[input.task];
    }
    for (const Link& input : graph.predecessors(task)) {
      if (input.delay > 0 || implied.empty() || !implied[input.task])
        edges.push_back({input.task, task, input.delay / unit});
    }
  }
  return {std::move(durations), std::move(edges)};
}

Problem prepare(const TaskGraph& graph, Machine machine, Time unit) {
  std::vector<TaskSet> ancestors = ancestors_of(graph);
  const TaskSet copyable = machine.duplicate ? copyable_tasks(graph) : TaskSet(graph.size());
  const auto may_be_spared = [&](const Edge& edge) { return edge.delay > 0 && copyable[edge.from]; };
  // A processor that holds no task's first copy is of no use, nor are copies that spare no delay.
  Problem problem{.graph = simplified(graph, unit, ancestors),
                  .processors = std::min(machine.processors, graph.size()),
                  .duplicate = std::ranges::any_of(graph.edges(), may_be_spared),
                  .copyable = copyable,
                  .ancestors = std::move(ancestors)};
  const TaskGraph reversed = with_free_copies(problem.graph, copyable).reversed();
  problem.descendants = ancestors_of(reversed);
  problem.heads = heads_of(problem.graph, problem.processors, problem.ancestors);
  problem.tails = heads_of(reversed, problem.processors, problem.descendants);
  return problem;
}

Problem mirror_of(const Problem& problem) {
  return {.graph = problem.graph.reversed(),
          .processors = problem.processors,
          .mirrored = true,
          .ancestors = problem.descendants,
          .descendants = problem.ancestors,
          .heads = problem.tails,
          .tails = problem.heads};
}

void mirror(Schedule& schedule) {
  const Time end = makespan(schedule);
  for (Slot& slot : schedule) slot = {slot.task, slot.processor, end - slot.finish, end - slot.start};
}

}  // namespace

Time Problem::weight(Task task) const {
  Time sum = duration(task);
  for (const Link& link : graph.predecessors(task)) sum += link.delay;
  for (const Link& link : graph.successors(task)) sum += link.delay;
  return sum;
}

TaskSet copyable_tasks(const TaskGraph& graph) {
  TaskSet copyable(graph.size());
  for (const Task task : graph.order() | std::views::reverse) {
    const std::span<const Link> outputs = graph.successors(task);
    copyable[task] = outputs.size() > 1 || (outputs.size() == 1 && copyable[outputs.front().task]);
  }
  return copyable;
}

TaskGraph with_free_copies(const TaskGraph& graph, const TaskSet& copyable) {
  std::vector<Edge> edges = graph.edges();
  for (Edge& edge : edges) {
    if (copyable[edge.from]) edge.delay = 0;
  }
  return {graph.durations(), std::move(edges)};
}

SharedBounds::SharedBounds(Incumbent& incumbent)
    : incumbent_(incumbent),
      unit_(unit_of(incumbent.graph())),
      forward_(prepare(incumbent.graph(), incumbent.machine(), unit_)),
      backward_(mirror_of(forward_)) {}

Schedule SharedBounds::best(const Problem& problem) const {
  Schedule schedule = incumbent_.best().schedule;
  std::vector<int> copies(problem.size());
  std::erase_if(schedule, [&](const Slot& slot) { return ++copies[slot.task] > 1 && !problem.may_copy(slot.task); });
  for (Slot& slot : schedule) slot = {slot.task, slot.processor, slot.start / unit_, slot.finish / unit_};
  if (problem.mirrored) mirror(schedule);
  return schedule;
}

void SharedBounds::offer(const Problem& problem, Schedule schedule, FoundBy found_by) {
  if (problem.mirrored) mirror(schedule);
  for (Slot& slot : schedule) slot = {slot.task, slot.processor, slot.start * unit_, slot.finish * unit_};
  incumbent_.offer(std::move(schedule), found_by);
}

}  // namespace weft::hw::schedule
