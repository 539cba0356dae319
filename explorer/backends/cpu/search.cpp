#include "explorer/backends/cpu/search.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cassert>
#include <new>
#include <system_error>

#include "explorer/backends/cpu/worker.h"

namespace weft::explorer {
namespace {

void run_threads(std::size_t count, const std::function<void(std::size_t)>& work) {
  // A narrow level is not worth waking a thread for.
  if (count == 1) {
    work(0);
  } else {
    tbb::parallel_for(std::size_t{0}, count, work, tbb::simple_partitioner());
  }
}

std::vector<MutableStates> tasks_of(MutableStates states) {
  constexpr std::size_t size = 2048;
  std::vector<MutableStates> tasks;
  for (std::size_t first = 0; first < states.size(); first += size) tasks.push_back(states.slice(first, size));
  return tasks;
}

}  // namespace

Search::Search(System& system, std::span<Observer* const> observers, Budget& budget, Control& control,
               const SearchOptions& options)
    : width_(system.width()),
      control_(control),
      comm_(options.comm == nullptr ? alone_ : *options.comm),
      visited_(std::make_unique<VisitedSet>(width_, budget, options.compression, options.spill)),
      work_(std::make_unique<Workload>(*visited_, control, system.batch_size(), options.resumable || comm_.size() > 1)),
      exchange_(comm_.size() > 1 ? std::make_unique<Exchange>(comm_, control, width_) : nullptr),
      levels_(budget) {
  assert(!observers.empty() && width_ > 0 && system.batch_size() > 0);
  assert(options.graph == nullptr || (options.spill.empty() && comm_.size() == 1));
  for (Observer* observer : observers) {
    workers_.push_back(std::make_unique<Worker>(*work_, workers_.size(), system.stepper(), *observer,
                                                options.graph == nullptr ? nullptr : &options.graph->add_recorder(),
                                                exchange_ ? std::make_unique<Outbox>(comm_, width_) : nullptr));
  }
}

Search::~Search() = default;

Search::Progress Search::work(Clock::time_point pause_at) {
  if (levels() == 0 && comm_.rank() == 0) unless_broken([&] { workers_.front()->start(); });
  work_->pause_at = pause_at;
  work_->halted = false;
  const RankStatus all = round([] { return false; });
  if (all.broken) return Progress::Broken;
  if (all.limit != Limit::None) return Progress::Stopped;
  if (all.waiting) return Progress::Paused;
  if (!all.found) return Progress::Exhausted;
  close_level();
  return Progress::Deeper;
}

bool Search::restore(const Snapshot& snapshot, const std::function<MutableStates(std::size_t layer)>& next) {
  assert(levels() == 0 && "it takes the place of the work so far");
  work_->is_restoring = true;
  std::uint64_t expanded = 0;
  for (std::size_t layer = 0; layer < snapshot.layers(); ++layer) {
    bool has_more = true;
    const RankStatus all = round([&] {
      if (has_more && work_->restored.left() == 0) {
        work_->restored.load(tasks_of(control_.stopped() ? MutableStates() : next(layer)));
        has_more = work_->restored.left() > 0;
      }
      return has_more;
    });
    if (all.broken || all.limit != Limit::None) return false;
    if (layer == snapshot.lasting_layers()) {
      expanded = states_in(levels_.at(levels()));
    } else if (layer <= snapshot.levels) {
      close_level();
    }
  }
  work_->is_restoring = false;
  while (expanded > 0) expanded -= work_->parents.take().size();
  if (comm_.rank() == 0) control_.count(0, snapshot.counts.transitions);
  // So that the counts reach all ranks.
  work_->halted = true;
  return !round([] { return false; }).broken;
}

RankStatus Search::round(const std::function<bool()>& refill) {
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
    snapshot_tasks_ = work_->parents.taken();
  }
  return all;
}

/// What is posted after one shift travels during the next, and is stored in the one after that.
bool Search::exchange_states(const RankStatus& own, bool is_first) {
  if (!is_first) {
    const bool through = collect().through;
    work_->arrivals.load(exchange_->arrivals(false));
    if (through) return true;
  }
  exchange_->post(outboxes(), own);
  return false;
}

bool Search::exchange_and_answer(const RankStatus& own) {
  exchange_->post(outboxes(), own);
  const bool through = collect().through;
  work_->arrivals.load(exchange_->arrivals(true));
  work_->arrivals_only = true;
  unless_broken([&] { run_superstep(); });
  work_->arrivals_only = false;
  std::vector<std::span<const Word>> answers = exchange_->exchange_answers();
  unless_broken([&] {
    for (const auto& worker : workers_) worker->take_answers(answers);
  });
  return through;
}

RankStatus Search::collect() {
  const RankStatus all = exchange_->collect();
  // All ranks wait for one that grows, so they had better grow at the same time.
  if (Store* const store = visited_->store(); store != nullptr && all.crowded) store->grow_early();
  return all;
}

std::vector<Outbox*> Search::outboxes() const {
  std::vector<Outbox*> all(threads());
  std::ranges::transform(workers_, all.begin(), &Worker::outbox);
  return all;
}

RankStatus Search::status(bool has_input) const {
  const bool is_busy = has_input || work_->has_parents() || std::ranges::any_of(workers_, &Worker::is_busy);
  return {.through = is_broken_ || !is_busy,
          .waiting = work_->parents.left() > 0,
          .found = levels_.open_segments() > 0,
          .broken = is_broken_,
          .crowded = visited_->store() != nullptr && visited_->store()->is_crowded(),
          .limit = control_.limit()};
}

void Search::unless_broken(const std::function<void()>& action) {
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

void Search::run_superstep() {
  const std::size_t tasks = work_->parents.left() + work_->arrivals.left() + work_->restored.left();
  const std::size_t needed =
      std::ranges::any_of(workers_, &Worker::is_busy) ? threads() : std::clamp<std::size_t>(tasks, 1, threads());
  while (!is_broken_) {
    run_threads(needed, [&](std::size_t thread) { workers_[thread]->work(); });
    if (std::ranges::none_of(workers_, &Worker::blocked)) break;
    // Making room takes long, and is no use to a search that ends here.
    is_broken_ = control_.stopped() && !work_->finishes_tasks;
    if (!is_broken_) make_room();
  }
}

void Search::make_room() {
  std::vector<Segment> stored = levels_.all();
  for (const auto& worker : workers_) stored.insert(stored.end(), worker->found().begin(), worker->found().end());
  visited_->make_room(stored, threads());
}

/// Stores the last arrivals and the candidates on disk, and lists what the round has found.
void Search::settle() {
  if (work_->arrivals.left() > 0) run_superstep();
  if (DiskStore* const spill = visited_->spill()) {
    spill->trust_candidates(work_->is_restoring);
    std::atomic<std::size_t> next = 0;
    run_threads(threads(), [&](std::size_t thread) {
      for (std::size_t partition = next++; partition < spill->partitions(); partition = next++) {
        if (work_->finishes_tasks || !control_.stopped()) workers_[thread]->drop_duplicates(partition);
      }
    });
  }
  for (const auto& worker : workers_) {
    levels_.add(worker->found());
    worker->found().clear();
  }
}

void Search::close_level() {
  levels_.close();
  work_->depth = levels();
  work_->parents.load(level(levels() - 1));
  work_->frontier.first_free = id_bound();
  work_->frontier.unused.clear();
  for (const auto& worker : workers_) work_->frontier.unused.push_back(worker->unused_ids());
  snapshot_.levels = levels();
  snapshot_segments_ = snapshot_tasks_ = 0;
}

void Search::reduce(const Interference& interference) {
  is_reducing_ = true;
  for (const auto& worker : workers_) worker->reduce(interference);
}

void Search::seal() {
  if (Store* const store = visited_->store()) store->seal();
}

std::vector<Segment> Search::level(std::size_t depth) const {
  const std::vector<Segment> segments = levels_.at(depth);
  // Several batches while there are many, to spare the dealer's counter.
  const std::size_t batches = states_in(segments) / work_->batch_size;
  return cut_up(segments, work_->batch_size * std::clamp<std::size_t>(batches / (threads() * 32), 1, 16));
}

std::vector<std::uint64_t> Search::level_sizes() const {
  Communicator::Buffers buffers(1);
  for (std::size_t depth = 0; depth < levels(); ++depth) buffers.front().push_back(states_in(levels_.at(depth)));
  buffers.resize(comm_.size(), std::vector(buffers.front()));
  comm_.post(buffers);
  comm_.collect(buffers);
  std::vector<std::uint64_t> sizes(levels());
  for (const std::vector<Word>& each : buffers) std::ranges::transform(sizes, each, sizes.begin(), std::plus());
  return sizes;
}

std::vector<Segment> Search::layer(std::size_t index) const {
  assert(index < snapshot_.layers());
  if (index < snapshot_.lasting_layers()) return level(index);
  if (index > snapshot_.levels)
    return cut_up(std::span<const Segment>(levels_.at(levels())).first(snapshot_segments_), work_->batch_size);
  const std::span last = work_->parents.tasks();
  const std::span part = index < snapshot_.levels ? last.first(snapshot_tasks_) : last.subspan(snapshot_tasks_);
  return {part.begin(), part.end()};
}

void Search::for_each(std::size_t depth, const std::function<void(std::size_t, Stepper&, States)>& action) const {
  WorkQueue<Segment> queue;
  queue.load(level(depth));
  run_threads(std::clamp<std::size_t>(queue.left(), 1, threads()), [&](std::size_t thread) {
    std::vector<Word> buffer;
    for (Segment task = queue.take(); task.size() > 0; task = queue.take()) {
      const States states = read(task, buffer);
      for (std::size_t first = 0; first < states.size(); first += work_->batch_size)
        action(thread, stepper(thread), states.slice(first, work_->batch_size));
    }
  });
}

States Search::read(Segment segment, std::vector<Word>& buffer) const { return visited_->read(segment, buffer); }

State Search::copy(StateId id) const {
  std::vector<Word> buffer;
  return copy_of(read(id, buffer));
}

StateId Search::id_bound() const { return visited_->id_bound(); }
Stepper& Search::stepper(std::size_t thread) const { return workers_[thread]->stepper(); }
bool Search::was_compressed() const { return visited_->was_compressed(); }
bool Search::has_spilled() const { return visited_->has_spilled(); }

}  // namespace weft::explorer
