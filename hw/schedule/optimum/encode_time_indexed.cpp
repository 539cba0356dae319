#include <algorithm>
#include <utility>

#include "hw/schedule/optimum/encoding.h"
#include "hw/schedule/timetable.h"

namespace weft::hw::schedule {
namespace {

class Encoder {
 public:
  Encoder(smt::Solver& solver, const Problem& problem, Time target)
      : solver_(solver), problem_(problem), target_(target), started_(problem.size()) {
    if (problem.graph.has_delays()) hosts_ = encode_hosts(solver, problem, target);
    for (Task task = 0; task < problem.size(); ++task) add_task(task);
    for (const Edge& edge : problem.graph.edges()) add_edge(edge);
    std::vector<smt::Solver::Term> idleness;
    for (Time time = 0; time < target; ++time) add_instant(time, idleness);
    // Implied, but Z3 cannot count that far by itself.
    solver.require_at_most(idleness, (static_cast<Time>(problem.processors) * target) - problem.graph.work());
  }

  Schedule operator()() const {
    Schedule slots;
    for (Task task = 0; task < problem_.size(); ++task) {
      Time start = problem_.heads[task];
      while (!solver_.value(started_by(task, start))) ++start;
      Processor host = 0;
      while (!hosts_.empty() && !solver_.value(hosts_[task][host])) ++host;
      slots.push_back({task, host, start, start + problem_.duration(task)});
    }
    return hosts_.empty() ? with_processors(problem_.graph, problem_.processors, slots) : slots;
  }

 private:
  Time latest_start(Task task) const { return target_ - problem_.tails[task] - problem_.duration(task); }

  smt::Solver::Bool started_by(Task task, Time time) const {
    if (time < problem_.heads[task]) return smt::Solver::never;
    return time >= latest_start(task) ? smt::Solver::always : started_[task][time - problem_.heads[task]];
  }

  void add_task(Task task) {
    if (latest_start(task) < problem_.heads[task]) solver_.require(smt::Solver::never);
    for (Time time = problem_.heads[task]; time < latest_start(task); ++time) {
      started_[task].push_back(solver_.boolean());
      solver_.require_any({!started_by(task, time - 1), started_by(task, time)});
    }
  }

  void add_edge(const Edge& edge) {
    const smt::Solver::Bool together = edge.delay > 0 ? solver_.boolean() : smt::Solver::always;
    for (Processor processor = 0; edge.delay > 0 && processor < problem_.processors; ++processor) {
      solver_.require_any({!together, !hosts_[edge.from][processor], hosts_[edge.to][processor]});
      solver_.require_any({!together, hosts_[edge.from][processor], !hosts_[edge.to][processor]});
      solver_.require_any({together, !hosts_[edge.from][processor], !hosts_[edge.to][processor]});
    }
    const Time duration = problem_.duration(edge.from);
    for (Time time = problem_.heads[edge.to]; time <= latest_start(edge.to); ++time) {
      const smt::Solver::Bool waits = !started_by(edge.to, time);
      solver_.require_any({waits, started_by(edge.from, time - duration)});
      solver_.require_any({waits, together, started_by(edge.from, time - duration - edge.delay)});
    }
  }

  void add_instant(Time time, std::vector<smt::Solver::Term>& idleness) {
    std::vector<smt::Solver::Term> running;
    std::vector<std::vector<smt::Solver::Term>> running_on(hosts_.empty() ? 0 : problem_.processors);
    for (Task task = 0; task < problem_.size(); ++task) {
      if (problem_.duration(task) == 0) continue;
      const smt::Solver::Bool runs =
          solver_.all_of({started_by(task, time), !started_by(task, time - problem_.duration(task))});
      running.push_back({runs});
      for (Processor processor = 0; processor < running_on.size(); ++processor)
        running_on[processor].push_back({solver_.all_of({runs, hosts_[task][processor]})});
    }
    for (const auto& tasks : running_on) solver_.require_at_most(tasks, 1);
    const auto processors = static_cast<Time>(problem_.processors);
    solver_.require_at_most(running, processors);
    smt::Solver::Bool fewer = smt::Solver::always;
    for (Time count = 0; count < processors; ++count) {
      const smt::Solver::Bool idle = solver_.boolean();
      solver_.require_any({!idle, std::exchange(fewer, idle)});
      running.push_back({idle});
      idleness.push_back({idle});
    }
    solver_.require_at_least(running, processors);
  }

  smt::Solver& solver_;
  const Problem& problem_;
  Time target_;
  Hosts hosts_;                                          ///< only with delays
  std::vector<std::vector<smt::Solver::Bool>> started_;  ///< by each instant from the task's head on
};

}  // namespace

Decoder encode_time_indexed(smt::Solver& solver, const Problem& problem, Time target) {
  return Encoder(solver, problem, target);
}

std::size_t size_time_indexed(const Problem& problem, Time target) {
  Time size = target * static_cast<Time>(problem.processors);
  for (const Task task : problem.graph.order()) {
    const std::size_t clauses =
        2 + problem.graph.predecessors(task).size() + (problem.graph.has_delays() ? problem.processors : 0);
    const Time window = std::clamp<Time>(target - problem.heads[task] - problem.tails[task], 0, max_weight);
    size += window * static_cast<Time>(clauses);
  }
  return size;
}

}  // namespace weft::hw::schedule
