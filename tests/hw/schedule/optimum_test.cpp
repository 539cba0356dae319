// Each solver on its own must find a schedule at the optimum and refute one unit less. Together they would hide each
// other's mistakes.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <deque>
#include <sstream>
#include <stdexcept>

#include "hw/schedule/greedy.h"
#include "hw/schedule/optimum/encoding.h"
#include "hw/schedule/optimum/portfolio.h"
#include "hw/schedule/optimum/walk.h"
#include "hw/schedule/schedule.h"
#include "support/random.h"
#include "support/task_graphs.h"

namespace weft::hw::schedule {
namespace {

using test::between;
using test::Delays;
using test::one_in;

bool go_on() { return false; }

Delays any_delays() { return one_in(3) ? Delays::Without : Delays::With; }

/// Starts from running everything on one processor, so the solvers have all to do.
struct Instance {
  Instance(TaskGraph tasks, Machine machine) : graph(std::move(tasks)), incumbent(graph, machine), bounds(incumbent) {
    RC_LOG() << "on " << machine.processors << (machine.duplicate ? " with duplication\n" : "\n");
    incumbent.offer(list_schedule(graph, 1, graph.order()), FoundBy::Greedy);
  }

  Time optimum() const { return test::brute_force_optimum(graph, incumbent.machine()); }
  /// In the SharedBounds's unit.
  Time scaled(Time time) const { return time == 0 ? 0 : time / (graph.work() / bounds.forward().graph.work()); }
  const Problem& either_direction() const { return one_in(2) ? bounds.backward() : bounds.forward(); }

  TaskGraph graph;
  Incumbent incumbent;
  SharedBounds bounds;
};

Instance small(Delays delays) {
  return {test::random_task_graph(1, 7, delays), {static_cast<std::size_t>(between(1, 4))}};
}

Instance small_with_copies() {
  const int processors = between(2, 3);
  return {test::random_task_graph(3, 8 - processors, Delays::With), {static_cast<std::size_t>(processors), true}};
}

Instance any_small() { return one_in(3) ? small_with_copies() : small(any_delays()); }

/// Pauses, splits and takes turns among the pieces, as threads would.
bool has_schedule(const Problem& problem, const SpaceFactory& spaces, Time target) {
  const unsigned seed = between(0, 3);
  const std::size_t nodes = test::one_of({1, 5, 1000});
  std::deque<DepthFirstSearch> walks;
  for (walks.emplace_back(spaces(target, seed)); !walks.empty(); walks.pop_front()) {
    DepthFirstSearch& walk = walks.front();
    const DepthFirstSearch::Status status = walk.advance(nodes);
    if (status == DepthFirstSearch::Status::Exhausted) continue;
    if (status == DepthFirstSearch::Status::Found) {
      RC_ASSERT(makespan(checked(problem.graph, {problem.processors, problem.duplicate}, walk.schedule())) <= target);
      return true;
    }
    if (walks.size() < 3 && walk.can_split()) walks.push_back(walk.split(spaces(target, seed)));
    walks.push_back(std::move(walk));
  }
  return false;
}

/// What was learnt at one target is still there at the next.
void expect_optimum(const Problem& problem, const SpaceFactory& spaces, Time optimum) {
  for (const Time offset : {-2, -1, 0, -1, 1, 0}) {
    if (optimum + offset >= 0) RC_ASSERT(has_schedule(problem, spaces, optimum + offset) == (offset >= 0));
  }
}

/// The least target at which the space has a schedule.
Time optimum_in(const Problem& problem, const SpaceFactory& spaces) {
  Time low = 0;
  for (Time high = problem.graph.work(); low < high;) {
    const Time middle = (low + high) / 2;
    if (has_schedule(problem, spaces, middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

void expect_optimum_from_z3(const Problem& problem, smt::Solver::Logic logic, Time optimum) {
  for (const Time target : {optimum - 1, optimum}) {
    smt::Solver solver(logic);
    const Decoder decode =
        (logic == smt::Solver::Logic::Boolean ? encode_time_indexed : encode_differences)(solver, problem, target);
    RC_ASSERT(solver.solve(go_on) ==
              (target < optimum ? smt::Solver::Answer::Unsatisfiable : smt::Solver::Answer::Satisfiable));
    if (target == optimum)
      RC_ASSERT(makespan(checked(problem.graph, {problem.processors, problem.duplicate}, decode())) == target);
  }
}

RC_GTEST_PROP(ScheduleBounds, NeverExceedTheOptimum, ()) {
  Instance instance = any_small();
  search_optimum(instance.incumbent, Solvers::None, 1, go_on);
  RC_ASSERT(instance.incumbent.lower() <= instance.optimum());
}

RC_GTEST_PROP(ScheduleTimeline, AgreesWithBruteForce, ()) {
  const Instance instance = small(Delays::Without);
  const Problem& problem = instance.either_direction();
  expect_optimum(problem, timeline_spaces(problem), instance.scaled(instance.optimum()));
}

RC_GTEST_PROP(ScheduleAllocation, AgreesWithBruteForce, ()) {
  const Instance instance = small(any_delays());
  const SharedBounds& bounds = instance.bounds;
  expect_optimum(bounds.forward(), allocation_spaces(bounds.forward(), bounds.backward()),
                 instance.scaled(instance.optimum()));
}

RC_GTEST_PROP(SchedulePlacement, AgreesWithBruteForce, ()) {
  const Instance instance = one_in(3) ? small(any_delays()) : small_with_copies();
  expect_optimum(instance.bounds.forward(), placement_spaces(instance.bounds.forward()),
                 instance.scaled(instance.optimum()));
}

// Dominance and packing prune little until graphs are too large for brute force. There the spaces check each other.

void expect_timelines_to_agree_with_allocation(const SharedBounds& bounds) {
  const Time optimum = optimum_in(bounds.forward(), allocation_spaces(bounds.forward(), bounds.backward()));
  for (const Problem* problem : {&bounds.forward(), &bounds.backward()})
    expect_optimum(*problem, timeline_spaces(*problem), optimum);
}

RC_GTEST_PROP(ScheduleTimeline, AgreesWithAllocationOnLargerGraphs, ()) {
  const Instance instance(test::random_task_graph(8, 13, Delays::Without), {static_cast<std::size_t>(between(2, 4))});
  expect_timelines_to_agree_with_allocation(instance.bounds);
}

/// Here a dead end frees its processors as early as a good start does, but one of its results comes later.
RC_GTEST_PROP(ScheduleTimeline, TellsDeadEndsApartByWhatIsRunning, ()) {
  const TaskGraph graph({38, 185, 111, 38, 37, 113, 74, 111, 76},
                        {{8, 0}, {2, 3}, {0, 4}, {1, 4}, {2, 5}, {3, 6}, {4, 7}});
  expect_timelines_to_agree_with_allocation(Instance(graph, {2}).bounds);
}

RC_GTEST_PROP(ScheduleAllocation, AgreesWithPlacementOnLargerGraphs, ()) {
  const Instance instance(test::random_task_graph(8, 9, Delays::With), {static_cast<std::size_t>(between(2, 3))});
  const SharedBounds& bounds = instance.bounds;
  expect_optimum(bounds.forward(), allocation_spaces(bounds.forward(), bounds.backward()),
                 optimum_in(bounds.forward(), placement_spaces(bounds.forward())));
}

/// On a fifth as many cases, since Z3 takes longer to start than to solve these.
void check_with_z3(void (*property)()) {
  rc::detail::TestParams params = rc::detail::configuration().testParams;
  params.maxSuccess /= 5;
  const rc::detail::TestResult result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params);
  std::ostringstream message;
  printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

TEST(ScheduleZ3, DifferencesAgreeWithBruteForce) {
  check_with_z3([] {
    const Instance instance = any_small();
    expect_optimum_from_z3(instance.bounds.forward(), smt::Solver::Logic::Differences,
                           instance.scaled(instance.optimum()));
  });
}

TEST(ScheduleZ3, TimeIndexedAgreesWithBruteForce) {
  check_with_z3([] {
    const Instance instance = small(any_delays());
    const Time optimum = instance.scaled(instance.optimum());
    RC_PRE(optimum < 100);
    expect_optimum_from_z3(instance.bounds.forward(), smt::Solver::Logic::Boolean, optimum);
  });
}

RC_GTEST_PROP(ScheduleSearch, WithCopiesProvesWhatPlacementAloneDoes, ()) {
  Instance instance(test::random_task_graph(6, 8, Delays::With), {static_cast<std::size_t>(between(2, 3)), true});
  const Time optimum = optimum_in(instance.bounds.forward(), placement_spaces(instance.bounds.forward()));
  instance.incumbent.offer(duplicating_schedule(instance.graph, instance.incumbent.machine().processors),
                           FoundBy::Greedy);
  search_optimum(instance.incumbent, Solvers::BranchAndBound, 1, go_on);
  RC_ASSERT(instance.scaled(instance.incumbent.lower()) == optimum);
}

RC_GTEST_PROP(ScheduleSearch, ProvesTheOptimumOnAnyNumberOfThreads, ()) {
  Instance instance = any_small();
  const Solvers solvers = one_in(8) ? Solvers::Z3 : test::one_of({Solvers::All, Solvers::BranchAndBound});
  search_optimum(instance.incumbent, solvers, between(1, 3), go_on);
  const Optimum optimum = instance.incumbent.best();
  RC_ASSERT(optimum.proven());
  RC_ASSERT(optimum.makespan == instance.optimum());
  RC_ASSERT(!find_flaw(instance.graph, instance.incumbent.machine(), optimum.schedule));
}

TEST(ScheduleBracket, RefusesAnInvalidScheduleAndABoundAboveAValidOne) {
  const TaskGraph graph({2, 2, 2}, {});
  Incumbent incumbent(graph, {2});
  EXPECT_THROW(incumbent.offer({{0, 0, 0, 2}, {1, 1, 0, 2}, {2, 1, 1, 3}}, FoundBy::Z3), std::logic_error);
  incumbent.offer({{0, 0, 0, 2}, {1, 1, 0, 2}, {2, 1, 5, 7}}, FoundBy::Z3);
  EXPECT_EQ(incumbent.upper(), 4);
  EXPECT_THROW(incumbent.raise(5, Proof::BranchAndBound), std::logic_error);
}

}  // namespace
}  // namespace weft::hw::schedule
