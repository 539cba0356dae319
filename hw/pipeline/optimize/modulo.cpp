#include "hw/pipeline/optimize/modulo.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "hw/graph.h"
#include "hw/pipeline/dataflow/counter.h"
#include "hw/pipeline/hazards/hazard.h"

namespace weft::hw::pipeline {
namespace {

int rounded_up(int dividend, int divisor) { return (dividend + divisor - 1) / divisor; }

class ModuloScheduler {
 public:
  ModuloScheduler(const Program& program, const Block& loop, const Machine& machine, Renaming renaming)
      : problem_{machine.units} {
    std::vector<std::size_t> operation_at;
    for (const Instruction& instruction : loop.instructions) {
      operation_at.push_back(body_.size());
      if (instruction.type == Class::Nop) continue;
      if (&instruction == &loop.ending()) branch_ = body_.size();
      body_.push_back(&instruction);
      problem_.operations.push_back({machine.uses(instruction)});
    }
    const int slots = loop.delayed ? 1 : 0;
    const int bubbles = machine.bubbles(loop, true);
    after_branch_ = slots + bubbles;
    std::vector<Use>& uses = problem_.operations[branch_].uses;
    if (slots > 0 && machine.width() > 1) uses.push_back({Machine::issue_slots, 1, 1, machine.width() - 1});
    if (bubbles > 0) uses.push_back({Machine::issue_slots, 1 + slots, bubbles, machine.width()});

    Aliasing aliasing(program);
    for (const auto& arcs :
         {dependences_within(loop, machine, aliasing), dependences_carried(loop, machine, aliasing)}) {
      for (const Arc& arc : arcs) {
        if (renaming == Renaming::None || !arc.dependence.reg || arc.dependence.kind == HazardKind::Raw)
          arcs_.push_back({operation_at[arc.from], operation_at[arc.to], arc.dependence, arc.distance});
      }
    }
    // Unless the rounds are counted, nothing that cannot be undone may start before the branch ahead of it.
    const bool counted = find_counter(loop).has_value();
    for (std::size_t i = 0; i < body_.size() && !counted; ++i) {
      if (renaming == Renaming::None || body_[i]->accesses_memory())
        arcs_.push_back({branch_, i, {HazardKind::Control, {}, 1 + after_branch_}, 1});
    }
  }

  ModuloSchedule run(const Stopped& stopped) {
    ModuloSchedule overlap{resource_bound(), recurrence_bound()};
    overlap.lower_bound = std::max(overlap.resource.interval, overlap.recurrence.interval);
    // First any good interval, then the proof. That one interval is impossible says nothing of a shorter one.
    for (const unsigned conflicts : {brief, smt::Solver::unlimited}) {
      for (int interval = overlap.lower_bound; interval != overlap.interval && !stopped(); ++interval) {
        const Placement placement = try_interval(interval, stopped, conflicts);
        if (placement.answer == smt::Solver::Answer::Unsatisfiable && interval == overlap.lower_bound)
          ++overlap.lower_bound;
        if (placement.answer != smt::Solver::Answer::Satisfiable) continue;
        overlap.interval = interval;
        overlap.issues = issues_of(placement.times, interval);
        break;
      }
    }
    return overlap;
  }

 private:
  ModuloSchedule::ResourceBound resource_bound() const {
    std::vector<int> cycles(problem_.units.size());
    for (const Operation& operation : problem_.operations) {
      for (const Use& use : operation.uses) cycles[use.unit] += use.cycles * use.amount;
    }
    ModuloSchedule::ResourceBound bound;
    for (std::size_t i = 0; i < cycles.size(); ++i) {
      const Unit& unit = problem_.units[i];
      if (rounded_up(cycles[i], unit.count) > bound.interval)
        bound = {rounded_up(cycles[i], unit.count), unit.name, cycles[i], unit.count};
    }
    return bound;
  }

  static int gap_of(const Arc& arc, int interval) { return arc.dependence.gap - (arc.distance * interval); }

  /// Returns a cycle of dependences that needs more than `interval` cycles a round, if there is one.
  std::vector<const Arc*> too_long_cycle(int interval) const {
    std::vector<Edge> edges;
    edges.reserve(arcs_.size());
    for (const Arc& arc : arcs_) edges.push_back({arc.from, arc.to, gap_of(arc, interval)});
    std::vector<const Arc*> cycle;
    for (const std::size_t edge : graph::positive_cycle(body_.size(), edges)) cycle.push_back(&arcs_[edge]);
    std::ranges::rotate(cycle, std::ranges::min_element(cycle, {}, &Arc::from));
    return cycle;
  }

  ModuloSchedule::RecurrenceBound recurrence_bound() const {
    ModuloSchedule::RecurrenceBound bound;
    for (auto cycle = too_long_cycle(0); !cycle.empty(); cycle = too_long_cycle(bound.interval)) {
      bound = {};
      for (const Arc* const arc : cycle) {
        bound.cycle.push_back(body_[arc->from]);
        bound.latency += arc->dependence.gap;
        bound.rounds += arc->distance;
      }
      bound.interval = rounded_up(bound.latency, bound.rounds);
    }
    return bound;
  }

  /// Moving an operation by whole intervals changes no use of a unit, and satisfies any dependence that lies on no
  /// cycle. So only the cycles matter, and they bound each time in relation to the first operation on them.
  Placement try_interval(int interval, const Stopped& stopped, unsigned conflicts) {
    const std::size_t size = body_.size();
    const std::vector<Edge> edges = binding_edges(interval);
    const std::vector<std::vector<int>> paths = graph::longest_paths(size, edges);
    const auto on_cycle = [&](std::size_t a, std::size_t b) {
      return paths[a][b] != no_path && paths[b][a] != no_path;
    };
    std::vector<Window> windows;
    for (std::size_t i = 0; i < size; ++i) {
      std::size_t first = 0;
      while (!on_cycle(first, i)) ++first;
      // All can be turned together, so one is fixed.
      windows.push_back({paths[first][i], (first == 0 ? 0 : interval - 1) - paths[i][first]});
    }
    problem_.edges.clear();
    for (const Edge& edge : edges) {
      if (on_cycle(edge.from, edge.to)) problem_.edges.push_back(edge);
    }
    return place(problem_, windows, interval, stopped, conflicts);
  }

  /// Leaves out the dependences that span more rounds than any chain of others can.
  std::vector<Edge> binding_edges(int interval) const {
    std::vector<int> stages(body_.size());
    for (const Arc& arc : arcs_)
      stages[arc.from] = std::max(stages[arc.from], rounded_up(arc.dependence.gap, interval) + 1);
    const int most_stages = std::reduce(stages.begin(), stages.end());
    std::vector<Edge> edges;
    for (const Arc& arc : arcs_) {
      if (arc.distance <= most_stages) edges.push_back({arc.from, arc.to, gap_of(arc, interval)});
    }
    return edges;
  }

  /// Turns the kernel so that the branch ends it, and gives each operation the first stage that it can have.
  std::vector<ModuloSchedule::Issue> issues_of(Times times, int interval) const {
    const int turn = times[branch_] + after_branch_ + 1;
    for (int& time : times) time = (((time - turn) % interval) + interval) % interval;
    for (bool raised = true; raised;) {
      raised = false;
      for (const Arc& arc : arcs_) {
        const int short_by = times[arc.from] + gap_of(arc, interval) - times[arc.to];
        if (short_by > 0) times[arc.to] += rounded_up(short_by, interval) * interval;
        raised |= short_by > 0;
      }
    }
    std::vector<ModuloSchedule::Issue> issues;
    issues.reserve(body_.size());
    for (std::size_t i = 0; i < body_.size(); ++i) issues.push_back({body_[i], times[i]});
    // Within a cycle, the earlier round comes first.
    std::ranges::stable_sort(
        issues, {}, [&](const ModuloSchedule::Issue& issue) { return std::pair{issue.time % interval, -issue.time}; });
    return issues;
  }

  std::vector<const Instruction*> body_;
  std::size_t branch_ = 0;
  int after_branch_ = 0;  ///< the cycles of its delay slot and its bubbles
  std::vector<Arc> arcs_;
  Problem problem_;
};

}  // namespace

ModuloSchedule modulo_schedule(const Program& program, const Block& loop, const Machine& machine, Renaming renaming,
                               const Stopped& stopped) {
  if (loop.instructions.size() > ModuloSchedule::max_loop) {
    throw InputError(loop.instructions.front().span,
                     fmt::format("this loop has {} instructions; the limit for modulo scheduling is {}",
                                 loop.instructions.size(), ModuloSchedule::max_loop));
  }
  return ModuloScheduler(program, loop, machine, renaming).run(stopped);
}

}  // namespace weft::hw::pipeline
