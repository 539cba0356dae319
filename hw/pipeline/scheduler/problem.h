#pragma once

// Scheduling with precedences and reservation tables. Nothing here knows of instructions.

#include <functional>
#include <optional>
#include <vector>

#include "hw/graph.h"
#include "hw/pipeline/machine/machine.h"
#include "smt/solver.h"

namespace weft::hw::pipeline {

/// Says whether the time is up. It may be asked on another thread.
using Stopped = std::function<bool()>;

struct Operation {
  std::vector<Use> uses;
  int tail = 1;  ///< a schedule lasts at least so long from its issue
};

using Edge = graph::DifferenceConstraint;
using graph::no_path;

struct Problem {
  std::vector<Unit> units;
  std::vector<Operation> operations;
  std::vector<Edge> edges;
};

/// When each operation issues, from 0.
using Times = std::vector<int>;

int length_of(const Problem& problem, const Times& times);

// For these, each edge must lead to a higher index.

/// Each cycle takes the operations that can issue, those with the longest path ahead first.
Times list_schedule(const Problem& problem);
/// Issues each operation as early as it can, but not before the one ahead of it.
Times in_order_schedule(const Problem& problem);

/// What holds for every schedule, from the paths and the contention for units.
struct Bounds {
  std::vector<int> heads;  ///< the earliest issue
  std::vector<int> tails;  ///< the least time from issue to the end
  int length = 0;
};

Bounds bounds_of(const Problem& problem);

struct Window {
  int earliest = 0;
  int latest = 0;
};

struct Placement {
  smt::Solver::Answer answer = smt::Solver::Answer::Unknown;
  Times times;
};

/// Asks Z3 for times within the windows. With a `period`, the schedule repeats that often and shares the units with
/// its repetitions. Unknown, too, for a question too large to ask.
Placement place(const Problem& problem, std::vector<Window> windows, int period, const Stopped& stopped,
                unsigned conflicts = smt::Solver::unlimited);

/// Returns where the operations must be in a schedule of this length.
std::vector<Window> windows_of(const Bounds& bounds, int length);

/// Returns the shortest schedule that Z3 finds below `length`, if any. What it refutes raises the bound.
std::optional<Times> shorten(const Problem& problem, Bounds& bounds, int length, const Stopped& stopped,
                             unsigned conflicts);

/// Conflicts for a question whose answer is only nice to have, or that can be asked again.
constexpr unsigned brief = 3000;

}  // namespace weft::hw::pipeline
