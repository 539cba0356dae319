#include "explorer/backends/cpu/search.h"

#include <algorithm>
#include <cassert>
#include <new>
#include <system_error>

#include "explorer/backends/cpu/levels.h"
#include "explorer/backends/cpu/worker.h"
#include "explorer/threads.h"

namespace weft::explorer {
namespace {

constexpr std::size_t states_per_task = 2048;

std::vector<MutableStates> tasks_of(MutableStates states) {
  std::vector<MutableStates> tasks;
  for (std::size_t first = 0; first < states.size(); first += states_per_task)
    tasks.push_back(states.slice(first, states_per_task));
  return tasks;
}

/// It advances in rounds, each of which ends in a Snapshot. A round has supersteps, between which ranks exchange
/// states.
class CpuSearch final : public StateSpace {
 public:
  CpuSearch(System& system, std::span<Observer* const> observers, Budget& budget, Control& control,
            const SearchOptions& options)
      : StateSpace(system, *options.comm),
        control_(control),
        visited_(width(), budget, options.compression, options.spill),
        work_{visited_, control, system.batch_size(), options.resumable || comm().size() > 1},
        exchange_(comm().size() > 1 ? std::make_unique<Exchange>(comm(), control, width()) : nullptr),
        levels_(budget),
        is_reducing_(options.interference != nullptr) {
    assert(!observers.empty() && width() > 0 && system.batch_size() > 0);
    assert(options.graph == nullptr || (options.spill.empty() && comm().size() == 1 && !is_reducing_));
    for (Observer* observer : observers)
      workers_.push_back(std::make_unique<Worker>(work_, workers_.size(), system.stepper(), *observer, options));
  }

  Progress work(Clock::time_point pause_at) override;
  void seal() override {
    if (Store* const store = visited_.store()) store->seal();
  }
  Storage storage() const override { return {visited_.was_compressed(), visited_.has_spilled(), trouble_}; }
  std::size_t levels() const override { return levels_.size(); }
  std::vector<Segment> level(std::size_t depth) const override;
  States read(Segment segment, std::vector<Word>& buffer) const override { return visited_.read(segment, buffer); }
  StateId id_bound() const override { return visited_.id_bound(); }
  std::size_t threads() const override { return workers_.size(); }
  Stepper& stepper(std::size_t thread) const override { return workers_[thread]->stepper(); }
  const Snapshot& snapshot() const override { return snapshot_; }
  std::vector<Segment> layer(std::size_t index) const override;
  bool restore(const Snapshot& snapshot, const std::function<MutableStates(std::size_t layer)>& next) override;

 private:
  /// Works until every rank is done, and has stored all that was sent to it. `refill` says if there is more input.
  RankStatus round(const std::function<bool()>& refill);
  // These come between two supersteps, and return true once all ranks are done.
  bool exchange_states(const RankStatus& own, bool is_first);
  bool exchange_and_answer(const RankStatus& own);
  RankStatus collect();
  std::vector<Outbox*> outboxes() const;
  /// Does nothing once the search is broken, and breaks it if memory or the disk gives out.
  void unless_broken(const std::function<void()>& action);
  void run_superstep();
  void make_room();
  void settle();
  void close_level();
  RankStatus status(bool has_input);

  Control& control_;
  VisitedSet visited_;
  Workload work_;
  std::unique_ptr<Exchange> exchange_;  ///< null unless there are other ranks
  std::vector<std::unique_ptr<Worker>> workers_;
  Levels levels_;

  Snapshot snapshot_;
  std::size_t snapshot_segments_ = 0;  ///< the segments of the open level that the snapshot has
  std::size_t snapshot_tasks_ = 0;     ///< the tasks of the last level that were expanded by then
  bool is_reducing_;
  bool is_broken_ = false;
  std::string trouble_;
};

CpuSearch::Progress CpuSearch::work(Clock::time_point pause_at) {
  if (levels() == 0 && comm().rank() == 0)
    unless_broken([&] { work_.given.load(tasks_of(workers_.front()->start(states_per_task))); });
  work_.pause_at = pause_at;
  work_.halted = false;
  const RankStatus all = round([] { return false; });
  if (all.broken) return Progress::Broken;
  if (all.limit != Limit::None) return Progress::Stopped;
  if (all.waiting) return Progress::Paused;
  if (!all.found) return Progress::Exhausted;
  close_level();
  return Progress::Deeper;
}

bool CpuSearch::restore(const Snapshot& snapshot, const std::function<MutableStates(std::size_t layer)>& next) {
  assert(levels() == 0 && "it takes the place of the work so far");
  work_.is_restoring = true;
  std::uint64_t expanded = 0;
  for (std::size_t layer = 0; layer < snapshot.layers(); ++layer) {
    bool has_more = true;
    const RankStatus all = round([&] {
      if (has_more && work_.given.left() == 0) {
        work_.given.load(tasks_of(control_.stopped() ? MutableStates() : next(layer)));
        has_more = work_.given.left() > 0;
      }
      return has_more;
    });
    if (all.broken || all.limit != Limit::None) return false;
    if (layer == snapshot.final_layers()) {
      expanded = states_in(levels_.at(levels()));
    } else if (layer <= snapshot.levels) {
      close_level();
    }
  }
  work_.is_restoring = false;
  while (expanded > 0) expanded -= work_.parents.take().size();
  if (comm().rank() == 0) control_.count(0, snapshot.counts.transitions);
  // One more round takes the counts to all ranks.
  work_.halted = true;
  return !round([] { return false; }).broken;
}

RankStatus CpuSearch::round(const std::function<bool()>& refill) {
  for (bool is_first = true, through = false; !through; is_first = false) {
    bool has_input = false;
    unless_broken([&] {
      has_input = refill();
      run_superstep();
    });
    const RankStatus own = status(has_input);
    if (exchange_) {
      through = is_reducing_ ? exchange_and_answer(own) : exchange_states(own, is_first);
    } else {
      through = own.through;
    }
  }
  unless_broken([&] { settle(); });

  RankStatus all = status(false);
  if (exchange_) {
    exchange_->post({}, all);
    all = exchange_->collect();
  }
  is_broken_ = all.broken;
  if (!is_broken_) {
    snapshot_ = {levels(), control_.counts()};
    snapshot_segments_ = levels_.open_segments();
    snapshot_tasks_ = work_.parents.taken();
  }
  return all;
}

/// What is posted after one superstep travels during the next, and is stored in the one after that.
bool CpuSearch::exchange_states(const RankStatus& own, bool is_first) {
  if (!is_first) {
    const bool through = collect().through;
    work_.arrivals.load(exchange_->arrivals(false));
    if (through) return true;
  }
  exchange_->post(outboxes(), own);
  return false;
}

bool CpuSearch::exchange_and_answer(const RankStatus& own) {
  exchange_->post(outboxes(), own);
  const bool through = collect().through;
  work_.arrivals.load(exchange_->arrivals(true));
  work_.arrivals_only = true;
  unless_broken([&] { run_superstep(); });
  work_.arrivals_only = false;
  std::vector<std::span<const Word>> answers = exchange_->exchange_answers();
  unless_broken([&] {
    for (const auto& worker : workers_) worker->take_answers(answers);
  });
  return through;
}

RankStatus CpuSearch::collect() {
  const RankStatus all = exchange_->collect();
  // All ranks wait for one that grows, so they had better grow at the same time.
  if (Store* const store = visited_.store(); store != nullptr && all.crowded) store->grow_early();
  return all;
}

std::vector<Outbox*> CpuSearch::outboxes() const {
  std::vector<Outbox*> all(threads());
  std::ranges::transform(workers_, all.begin(), &Worker::outbox);
  return all;
}

RankStatus CpuSearch::status(bool has_input) {
  const bool is_busy = has_input || work_.has_parents() || std::ranges::any_of(workers_, &Worker::is_busy);
  return {.through = is_broken_ || !is_busy,
          .waiting = work_.parents.left() > 0,
          .found = levels_.open_segments() > 0,
          .broken = is_broken_,
          .crowded = visited_.store() != nullptr && visited_.store()->is_nearly_full(),
          .limit = control_.limit()};
}

void CpuSearch::unless_broken(const std::function<void()>& action) {
  if (is_broken_) return;
  try {
    action();
    return;
  } catch (const std::bad_alloc&) {
    control_.stop(Limit::Memory);
  } catch (const std::system_error& error) {
    control_.stop(Limit::Disk);
    trouble_ = error.what();
  }
  is_broken_ = true;
}

void CpuSearch::run_superstep() {
  const std::size_t tasks = work_.parents.left() + work_.arrivals.left() + work_.given.left();
  const std::size_t needed =
      std::ranges::any_of(workers_, &Worker::is_busy) ? threads() : std::clamp<std::size_t>(tasks, 1, threads());
  while (!is_broken_) {
    on_each_thread(needed, [&](std::size_t thread) { workers_[thread]->work(); });
    if (std::ranges::none_of(workers_, [](const auto& worker) { return worker->inserter().is_blocked(); })) break;
    // Making room takes long, and is no use to a search that ends here.
    is_broken_ = control_.stopped() && !work_.finishes_tasks;
    if (!is_broken_) make_room();
  }
}

void CpuSearch::make_room() {
  std::vector<Segment> stored = levels_.all();
  for (const auto& worker : workers_) std::ranges::copy(worker->inserter().found(), std::back_inserter(stored));
  visited_.make_room(stored, threads());
}

/// Stores the last arrivals and the candidates on disk, and lists what the round has found.
void CpuSearch::settle() {
  if (work_.arrivals.left() > 0) run_superstep();
  if (DiskStore* const disk = visited_.disk()) {
    disk->trust_candidates(work_.is_restoring);
    std::atomic<std::size_t> next = 0;
    on_each_thread(threads(), [&](std::size_t thread) {
      for (std::size_t partition = next++; partition < disk->partitions(); partition = next++) {
        if (work_.finishes_tasks || !control_.stopped()) workers_[thread]->inserter().drop_duplicates(partition);
      }
    });
  }
  for (const auto& worker : workers_) {
    levels_.add(worker->inserter().found());
    worker->inserter().found().clear();
  }
}

void CpuSearch::close_level() {
  levels_.close();
  work_.depth = levels();
  work_.parents.load(level(levels() - 1));
  work_.frontier.first_free = id_bound();
  work_.frontier.unused.clear();
  for (const auto& worker : workers_) work_.frontier.unused.push_back(worker->inserter().unused_ids());
  snapshot_.levels = levels();
  snapshot_segments_ = snapshot_tasks_ = 0;
}

std::vector<Segment> CpuSearch::level(std::size_t depth) const {
  const std::vector<Segment> segments = levels_.at(depth);
  // Several batches while there are many, to spare the queue's counter; but they should fit the cache.
  const std::size_t most = std::clamp<std::size_t>((std::size_t{1} << 13U) / (work_.batch_size * width()), 1, 16);
  const std::size_t batches = states_in(segments) / work_.batch_size;
  return split_into(segments, work_.batch_size * std::clamp<std::size_t>(batches / (threads() * 32), 1, most));
}

std::vector<Segment> CpuSearch::layer(std::size_t index) const {
  assert(index < snapshot_.layers());
  if (index < snapshot_.final_layers()) return level(index);
  if (index > snapshot_.levels)
    return split_into(std::span<const Segment>(levels_.at(levels())).first(snapshot_segments_), work_.batch_size);
  const std::span last = work_.parents.tasks();
  const std::span part = index < snapshot_.levels ? last.first(snapshot_tasks_) : last.subspan(snapshot_tasks_);
  return {part.begin(), part.end()};
}

}  // namespace

std::unique_ptr<StateSpace> search_on_cpus(System& system, std::span<Observer* const> observers, Budget& budget,
                                           Control& control, const SearchOptions& options) {
  return std::make_unique<CpuSearch>(system, observers, budget, control, options);
}

}  // namespace weft::explorer
