// Among the shortest schedules, take one with the fewest copies and then the earliest starts. Sorted by start, each of
// its slots begins as soon as those before it allow, and each later copy of a task supplies a successor beside it.
// Only such schedules are made.

#include <algorithm>
#include <tuple>

#include "hw/schedule/optimum/space.h"
#include "hw/schedule/optimum/strategy.h"
#include "hw/schedule/timetable.h"

namespace weft::hw::schedule {
namespace {

class Placement : public Space {
 public:
  Placement(const Problem& problem, Time target, unsigned seed)
      : problem_(problem),
        graph_(problem.graph),
        target_(target),
        timetable_(problem.graph, problem.processors),
        noise_(problem.size()) {
    Random random(seed);
    for (const Task task : graph_.order()) {
      if (seed != 0) noise_[task] = static_cast<Time>(below(graph_.duration(task) + 1, random));
    }
  }

  Node branch(std::vector<Move>& moves) override {
    const Schedule& slots = timetable_.slots();
    if (std::ranges::all_of(graph_.order(), [&](Task task) { return timetable_.placed(task); })) return Node::Complete;
    std::size_t used = 0;
    for (const Slot& slot : slots) used = std::max<std::size_t>(used, slot.processor + 1);
    const std::size_t choices = std::min(used + 1, problem_.processors);  // the unused are all alike
    const Time now = slots.empty() ? 0 : slots.back().start;
    if (!work_fits(now)) return Node::Dead;

    std::vector<std::tuple<Time, Task, Processor>> children;
    for (const Task task : graph_.order()) {
      if (timetable_.ready(task, 0) == never || (timetable_.placed(task) && !problem_.may_copy(task))) continue;
      bool can_be_in_time = timetable_.placed(task);
      for (Processor processor = 0; processor < choices; ++processor) {
        can_be_in_time = can_be_in_time || in_time(task, soonest(task, processor, now));
        const Time start = timetable_.earliest_start(task, processor);
        if (comes_next(task, processor, start) && is_of_use(task, processor, start))
          children.emplace_back((2 * start) - problem_.tails[task] - noise_[task], task, processor);
      }
      if (!can_be_in_time) return Node::Dead;
    }
    std::ranges::sort(children);
    for (const auto& [order, task, processor] : children) moves.push_back({task, processor});
    return Node::Open;
  }

  void apply(Move move) override { timetable_.place(move.task, move.other); }
  void undo() override { timetable_.keep_first(timetable_.slots().size() - 1); }
  Schedule schedule() const override { return timetable_.slots(); }

 private:
  bool in_time(Task task, Time start) const { return start + graph_.duration(task) + problem_.tails[task] <= target_; }

  bool work_fits(Time now) const {
    Time room = 0;
    for (const Time free : timetable_.free()) room += target_ - std::max(free, now);
    for (const Task task : graph_.order()) room -= timetable_.placed(task) ? 0 : graph_.duration(task);
    return room >= 0;
  }

  /// Even if more copies of its inputs are made.
  Time soonest(Task task, Processor processor, Time now) const {
    const auto room_for = [&](Task next) {
      return std::max({now, problem_.heads[next], graph_.duration(next) > 0 ? timetable_.free()[processor] : 0});
    };
    Time start = room_for(task);
    for (const Link& input : graph_.predecessors(task)) {
      const Time repeated = problem_.may_copy(input.task) ? room_for(input.task) + graph_.duration(input.task) : never;
      start = std::max(start, std::min(timetable_.arrival(input, processor), repeated));
    }
    return start;
  }

  bool comes_next(Task task, Processor processor, Time start) const {
    if (timetable_.slots().empty()) return true;
    const Slot& last = timetable_.slots().back();
    return std::tuple(start, graph_.rank(task), processor) >
           std::tuple(last.start, graph_.rank(last.task), last.processor);
  }

  bool is_of_use(Task task, Processor processor, Time start) const {
    if (!timetable_.placed(task)) return in_time(task, start);
    const Time finish = start + graph_.duration(task);
    return !timetable_.runs_on(task, processor) && std::ranges::any_of(graph_.successors(task), [&](const Link& next) {
      return finish < timetable_.arrival({task, next.delay}, processor) &&
             finish + graph_.duration(next.task) <= target_;
    });
  }

  const Problem& problem_;
  const TaskGraph& graph_;
  Time target_;
  Timetable timetable_;
  std::vector<Time> noise_;
};

}  // namespace

SpaceFactory placement_spaces(const Problem& problem) {
  return [&problem](Time target, unsigned seed) { return std::make_unique<Placement>(problem, target, seed); };
}

}  // namespace weft::hw::schedule
