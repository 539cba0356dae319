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
  explicit Justification(Board& board) : board_(board) {}

  bool work(const Turn& turn) override {
    const Problem& forward = board_.forward();
    Schedule current = paused_.take().value_or(Schedule{});
    if (current.empty() || makespan(current) > board_.upper()) current = board_.best(forward);
    const Time mean = (forward.graph.work() / static_cast<Time>(forward.size())) + 1;
    do {
      const Time noise = (mean << below(6, turn.random)) / 8;
      Schedule next = pass(forward, pass(board_.backward(), current, noise, turn.random), 0, turn.random);
      if (makespan(next) <= makespan(current) || below(16, turn.random) == 0) current = std::move(next);
    } while (!turn.over());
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
    if (makespan(schedule) < board_.upper()) board_.offer(problem, schedule, Maker::LocalSearch);
    return schedule;
  }

  Board& board_;
  ConcurrentQueue<Schedule> paused_;
};

}  // namespace

std::unique_ptr<Strategy> justification(Board& board) { return std::make_unique<Justification>(board); }

}  // namespace weft::hw::schedule
