#include "hw/schedule/optimum/encoding.h"

namespace weft::hw::schedule {
namespace {

/// Could the two want one processor at the same time?
bool may_clash(const Problem& problem, Time target, Task a, Task b) {
  if (problem.duration(a) == 0 || problem.duration(b) == 0) return false;
  // A copy may well run after another copy has supplied a descendant.
  if (problem.may_copy(a) || problem.may_copy(b)) return true;
  const auto always_before = [&](Task first, Task second) {
    return problem.ancestors[second][first] || target - problem.tails[first] <= problem.heads[second];
  };
  return !always_before(a, b) && !always_before(b, a);
}

class Encoder {
 public:
  Encoder(smt::Solver& solver, const Problem& problem, Time target)
      : solver_(solver), problem_(problem), hosts_(encode_hosts(solver, problem, target)), copies_(problem.size()) {
    for (Task task = 0; task < problem.size(); ++task)
      first_.push_back(solver.integer(problem.heads[task], target - problem.tails[task] - problem.duration(task)));
    for (Task task = 0; task < problem.size(); ++task) {
      if (problem.may_copy(task)) add_copies(task, target);
    }
    for (const Edge& edge : problem.graph.edges()) add_edge(edge);
    for (Task a = 0; a < problem.size(); ++a) {
      for (Task b = 0; b < a; ++b) {
        if (may_clash(problem, target, a, b)) keep_apart(a, b);
      }
    }
  }

  Schedule operator()() const {
    Schedule slots;
    for (Task task = 0; task < problem_.size(); ++task) {
      for (Processor processor = 0; processor < problem_.processors; ++processor) {
        if (!solver_.value(hosts_[task][processor])) continue;
        const Time time = solver_.value(start(task, processor));
        slots.push_back({task, processor, time, time + problem_.duration(task)});
      }
    }
    return slots;
  }

 private:
  smt::Solver::Int start(Task task, Processor processor) const {
    return problem_.may_copy(task) ? copies_[task][processor] : first_[task];
  }

  void add_copies(Task task, Time target) {
    std::vector<smt::Solver::Bool> is_first;
    for (const smt::Solver::Bool runs : hosts_[task]) {
      const smt::Solver::Int copy = copies_[task].emplace_back(solver_.integer(0, target - problem_.duration(task)));
      solver_.require(solver_.precedes(first_[task], 0, copy));
      is_first.push_back(solver_.all_of({runs, solver_.precedes(copy, 0, first_[task])}));
    }
    solver_.require_any(is_first);
  }

  void add_edge(const Edge& edge) {
    const Time duration = problem_.duration(edge.from);
    solver_.require(solver_.precedes(first_[edge.from], duration, first_[edge.to]));
    for (Processor processor = 0; edge.delay > 0 && processor < problem_.processors; ++processor) {
      const smt::Solver::Int consumer = start(edge.to, processor);
      smt::Solver::Bool local = hosts_[edge.from][processor];
      if (problem_.may_copy(edge.from))
        local = solver_.all_of({local, solver_.precedes(start(edge.from, processor), duration, consumer)});
      solver_.require_any(
          {!hosts_[edge.to][processor], local, solver_.precedes(first_[edge.from], duration + edge.delay, consumer)});
    }
  }

  void keep_apart(Task a, Task b) {
    for (Processor processor = 0; processor < problem_.processors; ++processor) {
      if (hosts_[a][processor] == smt::Solver::never || hosts_[b][processor] == smt::Solver::never) continue;
      solver_.require_any({!hosts_[a][processor], !hosts_[b][processor],
                           solver_.precedes(start(a, processor), problem_.duration(a), start(b, processor)),
                           solver_.precedes(start(b, processor), problem_.duration(b), start(a, processor))});
    }
  }

  smt::Solver& solver_;
  const Problem& problem_;
  Hosts hosts_;
  std::vector<smt::Solver::Int> first_;  ///< the start of each task's first copy
  std::vector<std::vector<smt::Solver::Int>> copies_;
};

}  // namespace

Decoder encode_differences(smt::Solver& solver, const Problem& problem, Time target) {
  return Encoder(solver, problem, target);
}

std::size_t size_with_differences(const Problem& problem, Time target) {
  std::size_t pairs = problem.size() + problem.graph.edges().size();
  for (Task a = 0; a < problem.size(); ++a) {
    for (Task b = 0; b < a; ++b) pairs += may_clash(problem, target, a, b) ? 1 : 0;
  }
  return pairs * problem.processors;
}

}  // namespace weft::hw::schedule
