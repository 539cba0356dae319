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
  ExhaustiveSearch(Board& board, const Problem& problem, SpaceFactory spaces, Aim aim, std::size_t threads)
      : board_(board), problem_(problem), spaces_(std::move(spaces)), aim_(aim), threads_(threads) {}

  bool work(const Turn& turn) override {
    std::unique_lock lock(mutex_);
    if (!choose_tree() || tree_->walks.empty()) return false;
    const std::shared_ptr<Tree> tree = tree_;
    Walk walk = std::move(tree->walks.front());
    tree->walks.pop_front();
    lock.unlock();

    Walk::Status status = walk.advance(nodes_at_a_time);
    while (status == Walk::Status::Paused && !turn.over()) status = walk.advance(nodes_at_a_time);
    if (status == Walk::Status::Found) board_.offer(problem_, walk.schedule(), Maker::BranchAndBound);

    lock.lock();
    if (status == Walk::Status::Exhausted && --tree->unfinished == 0)
      board_.refute(tree->target, Proof::BranchAndBound);
    if (status != Walk::Status::Paused) return true;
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
    std::deque<Walk> walks;      ///< that no thread is on
    std::size_t unfinished = 1;  ///< these, and the others
  };

  bool choose_tree() {
    const Time lower = board_.lower();
    const Time highest = board_.upper() - 1;
    // When one target is left, both aims would search the same tree.
    if (lower > highest || (aim_ == Aim::NearBound && lower == highest)) return false;
    if (tree_ && board_.is_open(tree_->target)) return true;
    tree_ = std::make_shared<Tree>();
    tree_->target = aim_ == Aim::BelowBest ? highest : lower + ((highest - lower) / 4);
    tree_->walks.emplace_back(spaces_(tree_->target, 0));
    return true;
  }

  Board& board_;
  const Problem& problem_;
  SpaceFactory spaces_;
  Aim aim_;
  std::size_t threads_;
  std::mutex mutex_;
  std::shared_ptr<Tree> tree_;
};

class RestartingSearch : public Strategy {
 public:
  RestartingSearch(Board& board, const Problem& problem, SpaceFactory spaces)
      : board_(board), problem_(problem), spaces_(std::move(spaces)) {}

  bool work(const Turn& turn) override {
    std::optional<Dive> dive = paused_.take();
    do {
      if (!dive || dive->nodes_left <= 0 || !board_.is_open(dive->target)) dive = start(turn.random);
      if (!dive) return false;
      const Walk::Status status = dive->walk.advance(nodes_at_a_time);
      dive->nodes_left -= nodes_at_a_time;
      if (status == Walk::Status::Found) board_.offer(problem_, dive->walk.schedule(), Maker::BranchAndBound);
      if (status == Walk::Status::Exhausted) board_.refute(dive->target, Proof::BranchAndBound);
    } while (!turn.over());
    paused_.put(std::move(*dive));
    return true;
  }

 private:
  struct Dive {
    Walk walk;
    Time target;
    std::int64_t nodes_left;
  };

  std::optional<Dive> start(Random& random) {
    const Time lower = board_.lower();
    const Time upper = board_.upper();
    if (lower >= upper) return std::nullopt;
    const Time target = below(2, random) == 0 ? upper - 1 : lower + static_cast<Time>(below(upper - lower, random));
    const std::size_t nodes = luby(++dives_) * (200 + (2 * problem_.size()));
    return Dive{Walk(spaces_(target, static_cast<unsigned>(random()))), target, static_cast<std::int64_t>(nodes)};
  }

  Board& board_;
  const Problem& problem_;
  SpaceFactory spaces_;
  std::atomic<std::size_t> dives_ = 0;
  ConcurrentQueue<Dive> paused_;
};

}  // namespace

std::unique_ptr<Strategy> exhaustive_search(Board& board, const Problem& problem, SpaceFactory spaces, Aim aim,
                                            std::size_t threads) {
  return std::make_unique<ExhaustiveSearch>(board, problem, std::move(spaces), aim, threads);
}

std::unique_ptr<Strategy> restarting_search(Board& board, const Problem& problem, SpaceFactory spaces) {
  return std::make_unique<RestartingSearch>(board, problem, std::move(spaces));
}

}  // namespace weft::hw::schedule
