// Ends of one schedule make good priorities for the next in the other direction, which tends to close gaps.

#include <algorithm>
#include <functional>
#include <utility>

#include "hw/schedule/greedy.h"
#include "hw/schedule/optimum/strategy.h"

namespace weft::hw::schedule {
namespace {

class Justification : public Strategy {
 public:
  explicit Justification(SharedBounds& bounds) : bounds_(bounds) {}

  bool work(const TimeSlice& slice) override {
    const Problem& forward = bounds_.forward();
    Schedule current = paused_.take().value_or(Schedule{});
    if (current.empty() || makespan(current) > bounds_.upper()) current = bounds_.best(forward);
    const Time mean = (forward.graph.work() / static_cast<Time>(forward.size())) + 1;
    do {
      const Time noise = (mean << below(6, slice.random)) / 8;
      Schedule next = pass(forward, pass(bounds_.backward(), current, noise, slice.random), 0, slice.random);
      if (makespan(next) <= makespan(current) || below(16, slice.random) == 0) current = std::move(next);
    } while (!slice.over());
    paused_.put(std::move(current));
    return true;
  }

 private:
  Schedule pass(const Problem& problem, const Schedule& opposite, Time noise, Random& random) {
    std::vector<Time> priority(problem.size());
    for (const Slot& slot : opposite) priority[slot.task] = slot.finish + static_cast<Time>(below(noise + 1, random));
    std::vector<Task> list = problem.graph.order();
    std::ranges::stable_sort(list, std::greater(), [&](Task task) { return priority[task]; });
    Schedule schedule = list_schedule(problem.graph, problem.processors, list);
    if (makespan(schedule) < bounds_.upper()) bounds_.offer(problem, schedule, FoundBy::LocalSearch);
    return schedule;
  }

  SharedBounds& bounds_;
  ConcurrentQueue<Schedule> paused_;
};

}  // namespace

std::unique_ptr<Strategy> justification(SharedBounds& bounds) { return std::make_unique<Justification>(bounds); }

}  // namespace weft::hw::schedule
