#include "hw/schedule/greedy.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "hw/schedule/anomalies.h"
#include "hw/schedule/schedule.h"
#include "hw/schedule/speedup.h"
#include "hw/schedule/timetable.h"
#include "support/random.h"
#include "support/task_graphs.h"

namespace weft::hw::schedule {
namespace {

using test::between;
using test::Delays;

std::vector<Task> random_list(const TaskGraph& graph) {
  std::vector<Task> list = graph.order();
  for (int i = 1; i < std::ssize(list); ++i) std::swap(list[i], list[between(0, i)]);
  return list;
}

/// At each moment that anything ends or arrives: whoever could have run on an idle processor was passed over only for
/// a task earlier in the list.
void expect_greedy(const TaskGraph& graph, std::size_t processors, const std::vector<Task>& list,
                   const Schedule& slots) {
  Timetable done(graph, processors);
  std::set<Time> moments{0};
  for (const Slot& slot : slots) {
    done.place(slot.task, slot.processor, slot.start);
    moments.insert(slot.finish);
    for (const Link& output : graph.successors(slot.task)) moments.insert(slot.finish + output.delay);
  }
  const auto position = [&](Task task) { return std::ranges::find(list, task) - list.begin(); };
  for (const Slot& late : slots) {
    for (Processor processor = 0; processor < processors; ++processor) {
      for (auto now = moments.lower_bound(done.ready(late.task, processor)); now != moments.end() && *now < late.start;
           ++now) {
        RC_ASSERT(graph.duration(late.task) > 0);
        RC_ASSERT(std::ranges::any_of(slots, [&](const Slot& other) {
          const bool has_right = other.start < *now || position(other.task) < position(late.task);
          return other.processor == processor && other.start <= *now && *now < other.finish && has_right;
        }));
      }
    }
  }
}

RC_GTEST_PROP(ListSchedule, IsValidGreedyAndWithinGrahamsGuarantee, ()) {
  const TaskGraph graph = test::random_task_graph(1, 16, test::one_of({Delays::Without, Delays::With}));
  const std::size_t processors = between(1, 5);
  const std::vector<Task> list = random_list(graph);
  const Schedule slots = checked(graph, {processors}, list_schedule(graph, processors, list));
  expect_greedy(graph, processors, list, slots);
  RC_ASSERT(makespan(slots) <= graham_guarantee(graph, processors));
}

RC_GTEST_PROP(DuplicatingSchedule, IsValid, ()) {
  const TaskGraph graph = test::random_task_graph(1, 25, Delays::With);
  const std::size_t processors = between(1, 8);
  RC_ASSERT(!find_flaw(graph, {processors, true}, duplicating_schedule(graph, processors)));
}

RC_GTEST_PROP(GreedyChoices, SpanAllLists, ()) {
  const TaskGraph graph = test::random_task_graph(1, 6, test::one_of({Delays::Without, Delays::With}));
  const std::size_t processors = between(1, 3);
  std::set<Time> makespans;
  std::vector<Task> list = list_for(graph, Rule::Declared);
  do makespans.insert(makespan(list_schedule(graph, processors, list)));
  while (std::ranges::next_permutation(list).found);

  const GreedyRange range = explore_greedy_choices(graph, processors, between(1, 2), [] { return false; });
  RC_ASSERT(range.outcome == GreedyRange::Outcome::Explored);
  RC_ASSERT(makespan(range.worst) <= graham_guarantee(graph, processors));
  // With delays there is also the choice of a processor.
  RC_ASSERT(makespan(range.best) <= *makespans.begin());
  RC_ASSERT(makespan(range.worst) >= *makespans.rbegin());
  RC_ASSERT(graph.has_delays() ||
            (makespans.contains(makespan(range.best)) && makespans.contains(makespan(range.worst))));
}

TEST(ScheduleChecker, NamesEachKindOfFlaw) {
  const TaskGraph graph({2, 1, 1, 0}, {{0, 1, 3}, {0, 2, 3}});
  const auto flaw = [&](bool duplicate, Schedule rest) {
    rest.insert(rest.end(), {{0, 0, 0, 2}, {1, 0, 2, 3}, {3, 0, 1, 1}});
    return find_flaw(graph, {2, duplicate}, rest).value_or("none");
  };
  EXPECT_EQ(flaw(false, {{2, 1, 5, 6}}), "none");
  EXPECT_EQ(flaw(true, {{0, 1, 0, 2}, {2, 1, 2, 3}}), "none");
  EXPECT_EQ(flaw(false, {{0, 1, 0, 2}, {2, 1, 2, 3}}), "task 0 runs twice");
  EXPECT_EQ(flaw(true, {{2, 0, 3, 4}, {2, 0, 4, 5}}), "task 2 runs twice");
  EXPECT_EQ(flaw(true, {{2, 0, 3, 4}, {2, 1, 4, 5}}), "task 2 starts before the result of task 0 arrives");
  EXPECT_EQ(flaw(false, {}), "task 2 never runs");
  EXPECT_EQ(flaw(false, {{2, 0, 3, 5}}), "task 2 has the wrong length");
  EXPECT_EQ(flaw(false, {{2, 2, 5, 6}}), "task 2 is out of range");
  EXPECT_THAT(flaw(false, {{2, 0, 2, 3}}), testing::EndsWith("overlap"));
}

TEST(Speedup, FollowsTheThreeLaws) {
  EXPECT_NEAR(scaled_speedup(0.1, 16, 0), 6.4, 1e-9);
  EXPECT_NEAR(scaled_speedup(0.1, 16, 1), 14.5, 1e-9);
  EXPECT_NEAR(scaled_speedup(0.1, 16, 1.5), 15.59, 0.01);
}

TEST(Speedup, TheSerialFractionIsTheWorkDoneAlone) {
  const TaskGraph diamond({1, 2, 4, 1, 0}, {{0, 1, 9}, {0, 2}, {1, 3}, {2, 3}});
  const std::vector<Phase> profile = parallelism_profile(diamond);
  EXPECT_THAT(profile, testing::ElementsAre(Phase{0, 1, 1}, Phase{1, 3, 2}, Phase{3, 6, 1}));
  EXPECT_DOUBLE_EQ(serial_fraction(profile), 0.5);
}

}  // namespace
}  // namespace weft::hw::schedule
