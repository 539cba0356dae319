#include "explorer/search.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

namespace weft::explorer {
namespace {

/// Deals out the batches of a level, several at a time while many are left, to spare the shared counter.
class Dealer {
 public:
  Dealer(std::span<const Segment> batches, std::size_t threads)
      : batches_(batches), hand_(std::clamp<std::size_t>(batches.size() / (threads * 32), 1, 16)) {}

  std::span<const Segment> deal() {
    const std::size_t first = std::min(next_.fetch_add(hand_, std::memory_order_relaxed), batches_.size());
    return batches_.subspan(first, std::min(hand_, batches_.size() - first));
  }

 private:
  std::span<const Segment> batches_;
  std::size_t hand_;
  std::atomic<std::size_t> next_ = 0;
};

}  // namespace

/// One thread's share of the search. It can break off wherever the store is full, and go on once that has grown.
class alignas(64) Search::Worker {
 public:
  Worker(Search& search, std::unique_ptr<Stepper> stepper, Observer& observer, Graph::Recorder* recorder)
      : search_(search), stepper_(std::move(stepper)), observer_(observer), recorder_(recorder) {}

  void start() { accept({}, stepper_->start()); }

  /// Works until the dealer has nothing left, the search is stopped, or it is blocked().
  void work(Dealer& dealer) {
    while (store_successors() && !search_.control_.stopped()) {
      if (hand_.empty()) {
        publish_counts();
        hand_ = dealer.deal();
        if (hand_.empty()) break;
      }
      const Segment batch = hand_.front();
      hand_ = hand_.subspan(1);
      accept(batch, stepper_->expand(search_.store_[batch]));
    }
    close_segment();
    publish_counts();
  }

  bool blocked() const { return stored_ < pending_.successors.size(); }
  Segment unused_ids() const { return chunk_; }
  void reduce(const Interference& interference) { pruner_.emplace(interference); }
  std::vector<Segment>& found() { return found_; }
  Stepper& stepper() { return *stepper_; }

 private:
  void accept(Segment parents, const Expansion& expansion) {
    const bool initial = parents.size() == 0;
    observer_.expanded(*stepper_, search_.store_[parents], expansion, initial ? 0 : search_.levels() - 1);
    if (!initial) fired_ += expansion.fired;
    parents_ = parents;
    pending_ = expansion;
    has_second_round_ = pruner_ && !initial;
    prepare(has_second_round_ ? pruner_->first_round(search_.store_[parents], expansion) : expansion.successors);
  }

  void prepare(MutableStates successors) {
    stepper_->canonicalize(successors);
    pending_.successors = successors;
    stored_ = 0;
    if (ids_.size() < successors.size()) ids_.resize(successors.size());
  }

  bool store_successors() {
    if (!store_pending()) return false;
    if (pruner_ && std::exchange(has_second_round_, false)) {
      Pruner& pruner = *pruner_;
      prepare(pruner.second_round(ids_, search_.frontier_));
      fired_ -= pruner.left_out();
      if (!store_pending()) return false;
    }
    if (recorder_ != nullptr && parents_.size() > 0) recorder_->add(parents_, pending_, ids_);
    parents_ = {};
    pending_ = {};
    stored_ = 0;
    return true;
  }

  bool store_pending() {
    while (blocked()) {
      if (chunk_.size() == 0) {
        close_segment();
        chunk_ = search_.store_.take_chunk();
        unreported_ = chunk_.begin;
        if (chunk_.size() == 0) return false;
      }
      const States rest = pending_.successors.slice(stored_, pending_.successors.size());
      stored_ += search_.store_.insert(rest, chunk_, std::span(ids_).subspan(stored_));
    }
    return true;
  }

  /// Hands over the states stored since the last call, while they are still in the cache.
  void close_segment() {
    const Segment fresh{std::exchange(unreported_, chunk_.begin), chunk_.begin};
    if (fresh.size() == 0) return;
    found_.push_back(fresh);
    discovered_ += fresh.size();
    const States states = search_.store_[fresh];
    for (std::size_t first = 0; first < states.size(); first += search_.batch_size_) {
      observer_.discovered(*stepper_, states.slice(first, search_.batch_size_), fresh.begin + first, search_.levels());
    }
  }

  void publish_counts() {
    if (discovered_ > 0) search_.control_.reach_depth(search_.levels());
    search_.control_.count(std::exchange(discovered_, 0), has_second_round_ ? 0 : std::exchange(fired_, 0));
  }

  Search& search_;
  std::unique_ptr<Stepper> stepper_;
  Observer& observer_;
  Graph::Recorder* recorder_;
  std::optional<Pruner> pruner_;

  std::span<const Segment> hand_;  ///< batches dealt and not yet expanded
  Segment parents_;
  Expansion pending_;
  std::size_t stored_ = 0;  ///< of the pending successors
  bool has_second_round_ = false;
  std::vector<StateId> ids_;

  Segment chunk_;
  StateId unreported_ = 0;
  std::vector<Segment> found_;  ///< in the level under way
  std::uint64_t discovered_ = 0;
  std::uint64_t fired_ = 0;
};

Search::Search(System& system, std::span<Observer* const> observers, Budget& budget, Control& control, Graph* graph)
    : batch_size_(system.batch_size()),
      control_(control),
      store_(system.width(), budget),
      segments_(Budgeted<Segment>(budget)),
      level_ends_(Budgeted<std::size_t>(budget)) {
  for (Observer* observer : observers) {
    Graph::Recorder* recorder = graph == nullptr ? nullptr : &graph->add_recorder();
    workers_.push_back(std::make_unique<Worker>(*this, system.stepper(), *observer, recorder));
  }
}

Search::~Search() = default;

bool Search::advance() {
  const std::vector<Segment> batches = levels() == 0 ? std::vector<Segment>{} : level(levels() - 1);
  if (levels() == 0) workers_.front()->start();

  frontier_.first_free = store_.id_bound();
  frontier_.unused.clear();
  for (const auto& worker : workers_) frontier_.unused.push_back(worker->unused_ids());

  Dealer dealer(batches, threads());
  const std::size_t needed = std::clamp<std::size_t>(batches.size(), 1, threads());
  while (true) {
    run_workers(needed, [&](std::size_t thread) { workers_[thread]->work(dealer); });
    if (control_.stopped()) return false;
    if (std::ranges::none_of(workers_, &Worker::blocked)) break;
    grow_store();
  }

  const std::size_t before = segments_.size();
  for (const auto& worker : workers_) {
    segments_.insert(segments_.end(), worker->found().begin(), worker->found().end());
    worker->found().clear();
  }
  if (segments_.size() == before) return false;
  level_ends_.push_back(segments_.size());
  return true;
}

void Search::reduce(const Interference& interference) {
  for (const auto& worker : workers_) worker->reduce(interference);
}

void Search::grow_store() {
  std::vector<Segment> stored;
  const auto add = [&](Segment segment) {
    constexpr std::size_t long_enough = 4096;
    if (!stored.empty() && stored.back().end == segment.begin && stored.back().size() < long_enough) {
      stored.back().end = segment.end;
    } else {
      stored.push_back(segment);
    }
  };
  std::ranges::for_each(segments_, add);
  for (const auto& worker : workers_) std::ranges::for_each(worker->found(), add);
  if (!store_.grow(stored)) throw std::bad_alloc();
}

std::vector<Segment> Search::level(std::size_t depth) const {
  std::vector<Segment> batches;
  for (std::size_t i = depth == 0 ? 0 : level_ends_[depth - 1]; i < level_ends_[depth]; ++i) {
    const Segment segment = segments_[i];
    for (StateId first = segment.begin; first < segment.end; first += batch_size_) {
      batches.push_back({first, std::min(first + batch_size_, segment.end)});
    }
  }
  return batches;
}

void Search::for_each(std::span<const Segment> batches,
                      const std::function<void(std::size_t, Stepper&, Segment)>& action) const {
  Dealer dealer(batches, threads());
  run_workers(std::min(batches.size(), threads()), [&](std::size_t thread) {
    for (auto hand = dealer.deal(); !hand.empty(); hand = dealer.deal()) {
      for (const Segment batch : hand) action(thread, stepper(thread), batch);
    }
  });
}

Stepper& Search::stepper(std::size_t thread) const { return workers_[thread]->stepper(); }

void Search::run_workers(std::size_t count, const std::function<void(std::size_t)>& work) {
  // A narrow level is not worth waking a thread for.
  if (count == 1) {
    work(0);
  } else {
    tbb::parallel_for(std::size_t{0}, count, work, tbb::simple_partitioner());
  }
}

}  // namespace weft::explorer
