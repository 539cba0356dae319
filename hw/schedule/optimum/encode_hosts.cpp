#include <algorithm>
#include <functional>
#include <utility>

#include "hw/schedule/optimum/encoding.h"

namespace weft::hw::schedule {

Hosts encode_hosts(smt::Solver& solver, const Problem& problem, Time target) {
  // The heavier a task, the fewer processors the symmetry leaves it.
  std::vector<Task> tasks = problem.graph.order();
  std::ranges::stable_sort(tasks, std::greater(), [&](Task task) { return problem.weight(task); });
  Hosts hosts(problem.size());
  std::vector<smt::Solver::Bool> in_use(problem.processors, smt::Solver::never);
  std::vector<std::vector<smt::Solver::Term>> loads(problem.processors);
  for (const Task task : tasks) {
    std::vector<smt::Solver::Term> copies;
    smt::Solver::Bool last_in_use = smt::Solver::always;
    for (Processor processor = 0; processor < problem.processors; ++processor) {
      const smt::Solver::Bool runs = last_in_use == smt::Solver::never ? smt::Solver::never : solver.boolean();
      solver.require_any({!runs, last_in_use});
      const smt::Solver::Bool before = std::exchange(in_use[processor], !solver.all_of({!in_use[processor], !runs}));
      last_in_use = problem.may_copy(task) ? in_use[processor] : before;
      hosts[task].push_back(runs);
      copies.push_back({runs});
      loads[processor].push_back({runs, problem.duration(task)});
    }
    solver.require_any(hosts[task]);
    if (!problem.may_copy(task)) solver.require_at_most(copies, 1);
  }
  for (const auto& load : loads) {
    if (problem.graph.work() <= smt::Solver::max_sum) solver.require_at_most(load, target);
  }
  return hosts;
}

}  // namespace weft::hw::schedule
