#include <algorithm>
#include <atomic>
#include <cmath>
#include <span>
#include <utility>

#include "hw/schedule/optimum/space.h"
#include "hw/schedule/optimum/strategy.h"
#include "hw/schedule/timetable.h"

namespace weft::hw::schedule {
namespace {

/// One cooling, from the best schedule known. A schedule is a list of tasks with their processors, each started as
/// soon as those before it allow. Without delays, the processor is simply the one that fits best.
class AnnealingRun {
 public:
  AnnealingRun(SharedBounds& bounds, const Problem& problem, std::size_t steps, Random& random)
      : bounds_(bounds), problem_(problem), timetable_(problem.graph, problem.processors), steps_left_(steps) {
    Schedule best = bounds.best(problem);
    sort_by_start(problem.graph, best);
    for (const Slot& slot : best) list_.push_back({slot.task, slot.processor});
    const double mean = static_cast<double>(problem.graph.work()) / static_cast<double>(problem.size());
    constexpr double coldest = 0.2;
    temperature_ = std::max(coldest, mean / static_cast<double>(1U << below(5, random)));
    cooling_ = std::pow(coldest / temperature_, 1.0 / static_cast<double>(steps));
  }

  bool done() const { return steps_left_ == 0; }

  void step(Random& random) {
    if (const Time target = bounds_.upper() - 1; target != target_) {
      target_ = target;
      cost_ = evaluate(list_, never);
    }
    --steps_left_;
    temperature_ *= cooling_;
    trial_ = list_;
    do mutate(random);
    while (below(3, random) == 0);
    const double allowance = -temperature_ * std::log(static_cast<double>(random()) / Random::modulus);
    const Time limit = cost_ + static_cast<Time>(allowance);
    if (const Time cost = evaluate(trial_, limit); cost <= limit) {
      cost_ = cost;
      std::swap(list_, trial_);
    }
  }

 private:
  /// How far the processors overrun the target, together; `never` if that is over `limit` or the list is no schedule.
  Time evaluate(const std::vector<Move>& list, Time limit) {
    const bool pinned = problem_.graph.has_delays();
    std::size_t same = 0;
    for (const Slot& slot : timetable_.slots()) {
      if (same == list.size() || slot.task != list[same].task || (pinned && slot.processor != list[same].other)) break;
      ++same;
    }
    timetable_.keep_first(same);
    for (const auto& [task, pin] : std::span(list).subspan(same)) {
      const Time ready = timetable_.ready(task, pin);
      if (ready == never || timetable_.runs_on(task, pin)) return never;
      const Processor processor = pinned ? pin : best_fit(ready);
      const Time start = std::max(ready, problem_.duration(task) > 0 ? timetable_.free()[processor] : 0);
      if (!timetable_.placed(task) && start + problem_.duration(task) + problem_.tails[task] - target_ > limit)
        return never;
      timetable_.place(task, processor, start);
    }
    Time cost = 0;
    for (const Time free : timetable_.free()) cost += std::max<Time>(0, free - target_);
    cost = std::max(cost, makespan(timetable_.slots()) - target_);
    if (cost == 0) bounds_.offer(problem_, timetable_.slots(), FoundBy::LocalSearch);
    return cost;
  }

  /// The last to be free by `ready`, or else the first.
  Processor best_fit(Time ready) const {
    const auto misfit = [&](Time free) { return free <= ready ? ready - free : free; };
    return static_cast<Processor>(std::ranges::min_element(timetable_.free(), {}, misfit) - timetable_.free().begin());
  }

  void mutate(Random& random) {
    const std::size_t at = below(trial_.size(), random);
    const std::size_t kinds = problem_.duplicate ? 8 : 6;
    switch (problem_.graph.has_delays() ? below(kinds, random) : below(2, random)) {
      case 0: shift(at, random); break;
      case 1: exchange(at, random); break;
      case 2: std::swap(trial_[at].other, trial_[below(trial_.size(), random)].other); break;
      case 3: rehome(at, random, 0); break;
      case 4: rehome(at, random, 1 + below(4, random)); break;
      case 5:
        rehome(at, random, 0);
        shift(at, random);
        break;
      case 6: repeat_input(at, random); break;
      default: drop_copy(at);
    }
  }

  /// The positions from `first` to `last` are those between the task's inputs and its consumers.
  std::pair<std::size_t, std::size_t> range_of(std::size_t at) const {
    const Task task = trial_[at].task;
    const auto among = [&](std::span<const Link> links, std::size_t other) {
      return std::ranges::count(links, trial_[other].task, &Link::task) > 0;
    };
    constexpr std::size_t farthest = 100;
    std::size_t first = at;
    std::size_t last = at;
    while (first > 0 && at - first < farthest && !among(problem_.graph.predecessors(task), first - 1)) --first;
    while (last + 1 < trial_.size() && last - at < farthest && !among(problem_.graph.successors(task), last + 1))
      ++last;
    return {first, last};
  }

  std::size_t nearby(std::size_t at, Random& random) const {
    const auto [first, last] = range_of(at);
    return first + below(last - first + 1, random);
  }

  void shift(std::size_t at, Random& random) {
    const std::size_t to = nearby(at, random);
    for (; at < to; ++at) std::swap(trial_[at], trial_[at + 1]);
    for (; at > to; --at) std::swap(trial_[at], trial_[at - 1]);
  }

  void exchange(std::size_t at, Random& random) { std::swap(trial_[at].task, trial_[nearby(at, random)].task); }

  /// Takes along up to `followers` neighbours in the graph.
  void rehome(std::size_t at, Random& random, std::size_t followers) {
    const auto home = static_cast<Processor>(below(problem_.processors, random));
    trial_[at].other = home;
    for (Task task = trial_[at].task; followers > 0; --followers) {
      const auto links = below(2, random) == 0 ? problem_.graph.predecessors(task) : problem_.graph.successors(task);
      if (links.empty()) continue;
      task = links[below(links.size(), random)].task;
      std::ranges::find(trial_, task, &Move::task)->other = home;
    }
  }

  void repeat_input(std::size_t at, Random& random) {
    const auto position = static_cast<std::ptrdiff_t>(at);
    do {
      const auto inputs = problem_.graph.predecessors(trial_[at].task);
      if (inputs.empty()) return;
      const Task input = inputs[below(inputs.size(), random)].task;
      if (!problem_.may_copy(input)) return;
      trial_.insert(trial_.begin() + position, {input, trial_[at].other});
    } while (below(2, random) == 0);
  }

  void drop_copy(std::size_t at) {
    if (std::ranges::count(trial_, trial_[at].task, &Move::task) > 1)
      trial_.erase(trial_.begin() + static_cast<std::ptrdiff_t>(at));
  }

  SharedBounds& bounds_;
  const Problem& problem_;
  Timetable timetable_;
  std::vector<Move> list_;
  std::vector<Move> trial_;
  Time target_ = -1;
  Time cost_ = 0;
  std::size_t steps_left_;
  double temperature_ = 0;
  double cooling_ = 0;
};

class Annealing : public Strategy {
 public:
  Annealing(SharedBounds& bounds, const Problem& problem) : bounds_(bounds), problem_(problem) {}

  bool work(const TimeSlice& slice) override {
    std::unique_ptr<AnnealingRun> cooling = paused_.take().value_or(nullptr);
    do {
      for (int i = 0; i < 16; ++i) {
        if (!cooling || cooling->done())
          cooling = std::make_unique<AnnealingRun>(bounds_, problem_, luby(++coolings_) * 200 * problem_.size(),
                                                   slice.random);
        cooling->step(slice.random);
      }
    } while (!slice.over());
    paused_.put(std::move(cooling));
    return true;
  }

 private:
  SharedBounds& bounds_;
  const Problem& problem_;
  std::atomic<std::size_t> coolings_ = 0;
  ConcurrentQueue<std::unique_ptr<AnnealingRun>> paused_;
};

}  // namespace

std::unique_ptr<Strategy> annealing(SharedBounds& bounds, const Problem& problem) {
  return std::make_unique<Annealing>(bounds, problem);
}

}  // namespace weft::hw::schedule
