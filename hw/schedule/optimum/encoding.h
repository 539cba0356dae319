#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "hw/schedule/optimum/problem.h"
#include "smt/solver.h"

namespace weft::hw::schedule {

/// An encoding states to a Solver that a schedule ends by the target. This reads that schedule from a solution.
using Decoder = std::function<Schedule()>;

/// Encodes a start for each task, and an order for each pair of tasks that share a processor. Its size does not depend
/// on the durations. It is strong when precedence is what binds. Needs Logic::Differences.
Decoder encode_differences(smt::Solver& solver, const Problem& problem, Time target);
std::size_t size_with_differences(const Problem& problem, Time target);

/// Encodes a truth value for each task and instant, and a budget for idling. It is strong when the processors are what
/// binds. Needs Logic::Boolean, and a problem without duplication.
Decoder encode_time_indexed(smt::Solver& solver, const Problem& problem, Time target);
std::size_t size_time_indexed(const Problem& problem, Time target);

/// For each task and processor, whether the task runs there: on one, or with duplication on at least one. No processor
/// is overloaded, and they come into use in order.
using Hosts = std::vector<std::vector<smt::Solver::Bool>>;
Hosts encode_hosts(smt::Solver& solver, const Problem& problem, Time target);

}  // namespace weft::hw::schedule
