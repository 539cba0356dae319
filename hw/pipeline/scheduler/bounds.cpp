// Z3 is poor at counting, so the counting is done for it: an operation cannot issue until all its ancestors have had
// their turn at each unit. This is Langevin and Cerny's recursive bound, taken from both ends.

#include <algorithm>
#include <queue>

#include "hw/pipeline/scheduler/problem.h"

namespace weft::hw::pipeline {
namespace {

/// One cycle of one unit, which cannot be before `release` and is followed by `delivery` cycles.
struct UnitJob {
  int release = 0;
  int delivery = 0;
};

/// The least time by which all can be delivered. Jackson's rule, the longest delivery first, is exact here.
int least_finish(std::vector<UnitJob>& jobs, int capacity) {
  std::ranges::sort(jobs, {}, &UnitJob::release);
  std::priority_queue<int> ready;
  int finish = no_path;
  auto next = jobs.begin();
  for (int time = 0; next != jobs.end() || !ready.empty(); ++time) {
    if (ready.empty()) time = next->release;
    for (; next != jobs.end() && next->release <= time; ++next) ready.push(next->delivery);
    finish = std::max(finish, time + ready.top());
    for (int served = 0; served < capacity && !ready.empty(); ++served) ready.pop();
  }
  return finish;
}

/// The earliest that an event can be, given how long before it each operation must issue.
int earliest_event(const Problem& problem, const std::vector<int>& heads, const std::vector<int>& leads) {
  std::vector<std::vector<UnitJob>> jobs(problem.units.size());
  int earliest = no_path;
  for (std::size_t i = 0; i < leads.size(); ++i) {
    if (leads[i] == no_path) continue;
    for (const Use& use : problem.operations[i].uses) {
      for (int offset = use.offset; offset < use.offset + use.cycles; ++offset)
        jobs[use.unit].insert(jobs[use.unit].end(), use.amount, {heads[i] + offset, leads[i] - offset});
    }
  }
  for (std::size_t unit = 0; unit < jobs.size(); ++unit)
    earliest = std::max(earliest, least_finish(jobs[unit], problem.units[unit].count));
  return earliest;
}

std::vector<int> raise_heads(const Problem& problem, std::vector<int> heads) {
  std::vector<std::vector<Edge>> entering(heads.size());
  for (const Edge& edge : problem.edges) entering[edge.to].push_back(edge);
  std::vector<std::vector<int>> paths(heads.size());  // to each operation, from those up to it
  for (std::size_t i = 0; i < heads.size(); ++i) {
    paths[i].assign(i + 1, no_path);
    paths[i][i] = 0;
    for (const Edge& edge : entering[i]) {
      for (std::size_t from = 0; from <= edge.from; ++from) {
        if (paths[edge.from][from] != no_path)
          paths[i][from] = std::max(paths[i][from], paths[edge.from][from] + edge.gap);
      }
    }
    heads[i] = std::max(heads[i], earliest_event(problem, heads, paths[i]));
  }
  return heads;
}

/// With time running backwards.
Problem mirrored(Problem problem) {
  const std::size_t last = problem.operations.size() - 1;
  std::ranges::reverse(problem.operations);
  for (Operation& operation : problem.operations) {
    for (Use& use : operation.uses) use.offset = 1 - use.offset - use.cycles;
  }
  for (Edge& edge : problem.edges) edge = {last - edge.to, last - edge.from, edge.gap};
  return problem;
}

}  // namespace

Bounds bounds_of(const Problem& problem) {
  const Problem backwards = mirrored(problem);
  Bounds bounds{raise_heads(problem, std::vector<int>(problem.operations.size()))};
  for (const Operation& operation : backwards.operations) bounds.tails.push_back(operation.tail);
  bounds.tails = raise_heads(backwards, bounds.tails);
  std::ranges::reverse(bounds.tails);
  bounds.length = std::max(0, earliest_event(problem, bounds.heads, bounds.tails));
  return bounds;
}

}  // namespace weft::hw::pipeline
