#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include "hw/schedule/optimum/strategy.h"
#include "hw/schedule/optimum/walk.h"

namespace weft::hw::schedule {
namespace {

constexpr std::size_t nodes_at_a_time = 16;

class ExhaustiveSearch : public Strategy {
 public:
  ExhaustiveSearch(SharedBounds& bounds, const Problem& problem, SpaceFactory spaces, TargetChoice choice,
                   std::size_t threads)
      : bounds_(bounds), problem_(problem), spaces_(std::move(spaces)), choice_(choice), threads_(threads) {}

  bool work(const TimeSlice& slice) override {
    std::unique_lock lock(mutex_);
    if (!choose_tree() || tree_->walks.empty()) return false;
    const std::shared_ptr<Tree> tree = tree_;
    DepthFirstSearch walk = std::move(tree->walks.front());
    tree->walks.pop_front();
    lock.unlock();

    DepthFirstSearch::Status status = walk.advance(nodes_at_a_time);
    while (status == DepthFirstSearch::Status::Paused && !slice.over()) status = walk.advance(nodes_at_a_time);
    if (status == DepthFirstSearch::Status::Found) bounds_.offer(problem_, walk.schedule(), FoundBy::BranchAndBound);

    lock.lock();
    if (status == DepthFirstSearch::Status::Exhausted && --tree->unfinished == 0)
      bounds_.refute(tree->target, Proof::BranchAndBound);
    if (status != DepthFirstSearch::Status::Paused) return true;
    if (tree->unfinished < threads_ && walk.can_split()) {
      tree->walks.push_back(walk.split(spaces_(tree->target, 0)));
      ++tree->unfinished;
    }
    tree->walks.push_back(std::move(walk));
    return true;
  }

 private:
  /// The target is refuted once every walk is exhausted.
  struct Tree {
    Time target = 0;
    std::deque<DepthFirstSearch> walks;  ///< that no thread is on
    std::size_t unfinished = 1;          ///< these, and the others
  };

  bool choose_tree() {
    const Time lower = bounds_.lower();
    const Time highest = bounds_.upper() - 1;
    // When one target is left, both choices would search the same tree.
    if (lower > highest || (choice_ == TargetChoice::NearBound && lower == highest)) return false;
    if (tree_ && bounds_.is_open(tree_->target)) return true;
    tree_ = std::make_shared<Tree>();
    tree_->target = choice_ == TargetChoice::BelowBest ? highest : lower + ((highest - lower) / 4);
    tree_->walks.emplace_back(spaces_(tree_->target, 0));
    return true;
  }

  SharedBounds& bounds_;
  const Problem& problem_;
  SpaceFactory spaces_;
  TargetChoice choice_;
  std::size_t threads_;
  std::mutex mutex_;
  std::shared_ptr<Tree> tree_;
};

class RestartingSearch : public Strategy {
 public:
  RestartingSearch(SharedBounds& bounds, const Problem& problem, SpaceFactory spaces)
      : bounds_(bounds), problem_(problem), spaces_(std::move(spaces)) {}

  bool work(const TimeSlice& slice) override {
    std::optional<Dive> dive = paused_.take();
    do {
      if (!dive || dive->nodes_left <= 0 || !bounds_.is_open(dive->target)) dive = start(slice.random);
      if (!dive) return false;
      const DepthFirstSearch::Status status = dive->walk.advance(nodes_at_a_time);
      dive->nodes_left -= nodes_at_a_time;
      if (status == DepthFirstSearch::Status::Found)
        bounds_.offer(problem_, dive->walk.schedule(), FoundBy::BranchAndBound);
      if (status == DepthFirstSearch::Status::Exhausted) bounds_.refute(dive->target, Proof::BranchAndBound);
    } while (!slice.over());
    paused_.put(std::move(*dive));
    return true;
  }

 private:
  struct Dive {
    DepthFirstSearch walk;
    Time target;
    std::int64_t nodes_left;
  };

  std::optional<Dive> start(Random& random) {
    const Time lower = bounds_.lower();
    const Time upper = bounds_.upper();
    if (lower >= upper) return std::nullopt;
    const Time target = below(2, random) == 0 ? upper - 1 : lower + static_cast<Time>(below(upper - lower, random));
    const std::size_t nodes = luby(++dives_) * (200 + (2 * problem_.size()));
    return Dive{DepthFirstSearch(spaces_(target, static_cast<unsigned>(random()))), target,
                static_cast<std::int64_t>(nodes)};
  }

  SharedBounds& bounds_;
  const Problem& problem_;
  SpaceFactory spaces_;
  std::atomic<std::size_t> dives_ = 0;
  ConcurrentQueue<Dive> paused_;
};

}  // namespace

std::unique_ptr<Strategy> exhaustive_search(SharedBounds& bounds, const Problem& problem, SpaceFactory spaces,
                                            TargetChoice choice, std::size_t threads) {
  return std::make_unique<ExhaustiveSearch>(bounds, problem, std::move(spaces), choice, threads);
}

std::unique_ptr<Strategy> restarting_search(SharedBounds& bounds, const Problem& problem, SpaceFactory spaces) {
  return std::make_unique<RestartingSearch>(bounds, problem, std::move(spaces));
}

}  // namespace weft::hw::schedule
