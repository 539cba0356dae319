// Without delays, a schedule is its order of starts: each task takes the processor that is free first, as soon as it
// can and no sooner than the task before it.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <random>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "hw/schedule/optimum/space.h"
#include "hw/schedule/optimum/strategy.h"
#include "hw/schedule/task_graph.h"
#include "hw/schedule/timetable.h"

namespace weft::hw::schedule {
namespace {

constexpr std::size_t chains_in_a_shard = std::size_t{1} << 14U;
constexpr std::size_t words_in_a_shard = std::size_t{1} << 19U;  // 256 MiB in all
constexpr int longest_search = 200;

/// Partial schedules without delays that could not be completed, shared by all threads and all targets. One that has
/// started the same tasks, and is nowhere ahead of one of these, cannot be completed either. When full, it forgets.
class Nogoods {
 public:
  /// How a processor stands when the next task can start.
  struct ProcessorState {
    Time left = 0;  ///< from when it is free until the target
    Task task = 0;  ///< what runs until then, if anything waits for it
  };
  static constexpr Task no_task = -1;

  /// The sets of all are equally long, as are the processors, which come in the order that they are free.
  struct Partial {
    std::span<const std::uint64_t> started;
    std::uint64_t hash;  ///< of that set
    std::span<const ProcessorState> processors;
  };

  void add(const Partial& partial) {
    Shard& shard = shard_of(partial);
    const std::scoped_lock lock(shard.mutex);
    const std::size_t size = 1 + partial.started.size() + (2 * partial.processors.size());
    if (shard.chains.empty() || shard.words.size() + size > words_in_a_shard) {
      shard.chains.assign(chains_in_a_shard, 0);
      shard.words.assign(1, 0);
    }
    std::uint32_t& chain = shard.chains[partial.hash % chains_in_a_shard];
    shard.words.push_back(chain);
    chain = static_cast<std::uint32_t>(shard.words.size() - 1);
    shard.words.insert(shard.words.end(), partial.started.begin(), partial.started.end());
    for (const ProcessorState& processor : partial.processors) {
      shard.words.push_back(processor.left);
      shard.words.push_back(processor.task);
    }
  }

  /// `left_after` has, for each task started, the time from its end to the target.
  bool covers(const Partial& partial, std::span<const Time> left_after) {
    // Whatever completes `partial` would complete the record, if there each processor and each result comes as early.
    const auto is_ahead = [&](const std::uint64_t* record) {
      return std::ranges::all_of(partial.processors, [&](const ProcessorState& processor) {
        const auto left = static_cast<Time>(*record++);
        const auto task = static_cast<Task>(*record++);
        return left >= processor.left &&
               (task == no_task || left >= std::min(left_after[task], partial.processors.front().left));
      });
    };
    Shard& shard = shard_of(partial);
    const std::scoped_lock lock(shard.mutex);
    if (shard.chains.empty()) return false;
    std::uint64_t at = shard.chains[partial.hash % chains_in_a_shard];
    for (int tried = 0; at != 0 && tried < longest_search; ++tried, at = shard.words[at]) {
      const std::uint64_t* const set = &shard.words[at + 1];
      if (std::equal(partial.started.begin(), partial.started.end(), set) && is_ahead(set + partial.started.size()))
        return true;
    }
    return false;
  }

 private:
  /// A record is the position of the next in its chain, the set, and two words for each processor.
  struct Shard {
    std::mutex mutex;
    std::vector<std::uint32_t> chains;
    std::vector<std::uint64_t> words;
  };

  Shard& shard_of(const Partial& partial) { return shards_[partial.hash >> 58U]; }

  std::array<Shard, 64> shards_;
};

/// What all timelines of a problem share.
struct SharedTables {
  /// A time before the target at which a task must have started, or ended.
  struct Deadline {
    Time before_target;
    Task task;
    int change;  ///< in the number of tasks that run if all are as late as can be
  };

  explicit SharedTables(const Problem& of) : problem(of), dominators(of.size(), TaskSet(of.size())) {
    std::mt19937_64 random(of.size());
    for (const Task task : of.graph.order()) {
      keys.push_back(random());
      if (of.duration(task) == 0) continue;
      deadlines.push_back({of.tails[task] + of.duration(task), task, 1});
      deadlines.push_back({of.tails[task], task, -1});
      for (const Task other : of.graph.order()) {
        dominators[task][other] = of.duration(other) == of.duration(task) &&
                                  of.descendants[task].is_subset_of(of.descendants[other]) &&
                                  (other < task || of.descendants[task] != of.descendants[other]);
      }
    }
    std::ranges::sort(deadlines, std::greater(), &Deadline::before_target);
  }

  const Problem& problem;
  std::vector<Deadline> deadlines;
  /// Tasks as long as this one, that all its descendants wait for too. They can take its place, and it theirs.
  std::vector<TaskSet> dominators;
  std::vector<std::uint64_t> keys;  ///< a set's hash is the exclusive or of these
  Nogoods nogoods;
};

class Timeline : public Space {
 public:
  Timeline(std::shared_ptr<SharedTables> shared, Time target, unsigned seed)
      : shared_(std::move(shared)),
        problem_(shared_->problem),
        target_(target),
        started_((problem_.size() + 63) / 64),
        ready_(problem_.size()),
        waiting_(problem_.size()),
        release_(problem_.size()),
        left_after_(problem_.size()),
        urgency_(problem_.size()),
        processors_(problem_.processors, {target, Nogoods::no_task}) {
    Random random(seed);
    const Time mean = (problem_.graph.work() / static_cast<Time>(problem_.size())) + 1;
    const Time noise = seed == 0 ? 0 : (mean << below(6, random)) / 4;
    for (const Task task : problem_.graph.order()) {
      waiting_[task] = problem_.graph.predecessors(task).size();
      urgency_[task] = problem_.duration(task) + problem_.tails[task] + static_cast<Time>(below(noise + 1, random));
    }
    for (const Task task : problem_.graph.order()) {
      if (problem_.graph.predecessors(task).empty()) release(task);
    }
    advance_clock();
  }

  Node branch(std::vector<Move>& moves) override {
    if (processors().back().left < 0) return Node::Dead;
    if (ready_.none()) return Node::Complete;
    candidates_.clear();
    Time first_finish = never;
    for (auto task = ready_.find_first(); task != TaskSet::npos; task = ready_.find_next(task)) {
      const Time start = start_of(task);
      const Time finish = start + problem_.graph.durations()[task];
      if (finish + problem_.tails[task] > target_) return Node::Dead;
      first_finish = std::min(first_finish, finish);
      candidates_.emplace_back(start, -urgency_[task], task);
    }
    if (shared_->nogoods.covers(partial(), left_after_)) return Node::Dead;
    // If a task could be over before the next starts, it may as well be.
    std::erase_if(candidates_, [&](const Candidate& candidate) { return std::get<0>(candidate) >= first_finish; });
    std::ranges::sort(candidates_);
    if (overloaded(first_finish)) return Node::Dead;
    for (const auto& [start, order, task] : candidates_) {
      if (!is_dominated(task, start)) moves.push_back({task});
    }
    return Node::Open;
  }

  void apply(Move move) override {
    const Time finish = start_of(move.task) + problem_.duration(move.task);
    const Time left_at_start = target_ - start_of(move.task);
    marks_.push_back(trail_.size());
    processors_.resize(processors_.size() + problem_.processors);
    const std::span<ProcessorState> next = processors();
    std::copy_n(next.data() - next.size(), next.size(), next.begin());
    std::size_t at = 0;
    for (; at + 1 < next.size() && next[at + 1].left > target_ - finish; ++at) next[at] = next[at + 1];
    next[at] = {target_ - finish, problem_.tails[move.task] > 0 ? move.task : Nogoods::no_task};
    idle_until(left_at_start);
    ready_.reset(move.task);
    start(move.task, finish);
    advance_clock();
  }

  void undo() override {
    processors_.resize(processors_.size() - problem_.processors);
    for (; trail_.size() > marks_.back(); trail_.pop_back()) {
      const Task task = trail_.back();
      toggle(task);
      for (const Link& next : problem_.graph.successors(task)) {
        if (waiting_[next.task]++ == 0) ready_.reset(next.task);
      }
      ready_[task] = problem_.duration(task) > 0;
    }
    marks_.pop_back();
  }

  void exhausted() override { shared_->nogoods.add(partial()); }

  Schedule schedule() const override {
    Schedule slots;
    for (const Task task : trail_) {
      const Time finish = target_ - left_after_[task];
      slots.push_back({task, 0, finish - problem_.duration(task), finish});
    }
    return with_processors(problem_.graph, problem_.processors, slots);
  }

 private:
  using ProcessorState = Nogoods::ProcessorState;
  using Candidate = std::tuple<Time, Time, Task>;

  std::span<ProcessorState> processors() { return std::span(processors_).last(problem_.processors); }
  Nogoods::Partial partial() { return {started_, hash_, processors()}; }
  Time start_of(std::size_t task) { return std::max(target_ - processors().front().left, release_[task]); }
  bool is_started(Task task) const { return ((started_[task / 64] >> (task % 64)) & 1U) != 0; }

  void toggle(Task task) {
    started_[task / 64] ^= std::uint64_t{1} << (task % 64);
    hash_ ^= shared_->keys[task];
  }

  void start(Task task, Time finish) {
    trail_.push_back(task);
    toggle(task);
    left_after_[task] = target_ - finish;
    for (const Link& next : problem_.graph.successors(task)) {
      if (--waiting_[next.task] == 0) release(next.task);
    }
  }

  void release(Task task) {
    release_[task] = 0;
    for (const Link& input : problem_.graph.predecessors(task))
      release_[task] = std::max(release_[task], target_ - left_after_[input.task]);
    if (problem_.duration(task) == 0) {
      start(task, release_[task]);
    } else {
      ready_.set(task);
    }
  }

  void idle_until(Time left) {
    for (ProcessorState& processor : processors()) {
      if (processor.left >= left) processor = {left, Nogoods::no_task};
    }
  }

  void advance_clock() {
    Time first = never;
    for (auto task = ready_.find_first(); task != TaskSet::npos; task = ready_.find_next(task))
      first = std::min(first, start_of(task));
    if (first != never) idle_until(target_ - first);
  }

  bool is_dominated(Task task, Time start) const {
    const TaskSet& dominators = shared_->dominators[task];
    return dominators.intersects(ready_) && std::ranges::any_of(candidates_, [&](const Candidate& other) {
             return std::get<0>(other) <= start && dominators[std::get<Task>(other)];
           });
  }

  /// Is there a time by which more work must be done than the processors can do?
  bool overloaded(Time first_finish) {
    // The k-th processor to be taken waits for the k-th candidate, or for what the first to finish releases.
    const std::span<const ProcessorState> all = processors();
    const auto usable_from = [&](std::size_t k) {
      if (k == all.size()) return never;
      return std::max(target_ - all[k].left, k < candidates_.size() ? std::get<0>(candidates_[k]) : first_finish);
    };
    Time now = 0;
    Time spare = 0;
    Time rate = 0;
    const auto pass_to = [&](Time time, int change) {
      spare += rate * (time - std::exchange(now, time));
      rate += change;
      return spare < 0;
    };
    std::size_t usable = 0;
    Time next_usable = usable_from(0);
    for (const SharedTables::Deadline& deadline : shared_->deadlines) {
      if (is_started(deadline.task)) continue;
      const Time time = target_ - deadline.before_target;
      for (; next_usable <= time; next_usable = usable_from(++usable)) {
        if (pass_to(next_usable, 1)) return true;
      }
      if (pass_to(time, -deadline.change)) return true;
    }
    return false;
  }

  std::shared_ptr<SharedTables> shared_;
  const Problem& problem_;
  Time target_;
  std::vector<std::uint64_t> started_;
  std::uint64_t hash_ = 0;
  TaskSet ready_;                     ///< never one of no duration: those start at once
  std::vector<std::size_t> waiting_;  ///< predecessors not started
  std::vector<Time> release_;
  std::vector<Time> left_after_;
  std::vector<Time> urgency_;
  std::vector<ProcessorState> processors_;  ///< those of each node from the root down
  std::vector<Task> trail_;
  std::vector<std::size_t> marks_;  ///< the trail's length before each move
  std::vector<Candidate> candidates_;
};

}  // namespace

SpaceFactory timeline_spaces(const Problem& problem) {
  return [shared = std::make_shared<SharedTables>(problem)](Time target, unsigned seed) {
    return std::make_unique<Timeline>(shared, target, seed);
  };
}

}  // namespace weft::hw::schedule
