// With delays, most of the difficulty lies in which tasks share a processor. So that is decided first, and the order
// on each processor last.

#include <algorithm>
#include <atomic>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "hw/schedule/optimum/space.h"
#include "hw/schedule/optimum/strategy.h"
#include "hw/schedule/optimum/windows.h"

namespace weft::hw::schedule {
namespace {

/// What all allocations of a problem share.
struct SharedTables {
  SharedTables(const Problem& of, const Problem& its_mirror) : problem(of), mirror(its_mirror), failures(of.size()) {
    using Links = std::vector<std::pair<Task, Time>>;
    const auto sorted = [](std::span<const Link> links) {
      Links all;
      for (const Link& link : links) all.emplace_back(link.task, link.delay);
      std::ranges::sort(all);
      return all;
    };
    std::map<std::tuple<Time, Links, Links>, Task> first_of_kind;
    for (Task task = 0; task < of.size(); ++task) {
      const std::tuple kind(of.duration(task), sorted(of.graph.predecessors(task)), sorted(of.graph.successors(task)));
      kinds.push_back(first_of_kind.try_emplace(kind, task).first->second);
      weights.push_back(static_cast<double>(of.weight(task) + 1));
    }
  }

  const Problem& problem;
  const Problem& mirror;
  std::vector<Task> kinds;      ///< equal for tasks that differ only in name
  std::vector<double> weights;  ///< never 0
  std::vector<std::atomic<std::uint32_t>> failures;
};

class Allocation : public Space {
 public:
  Allocation(std::shared_ptr<SharedTables> shared, Time target, unsigned seed)
      : shared_(std::move(shared)),
        problem_(shared_->problem),
        propagator_(problem_, shared_->mirror),
        packing_(problem_.graph),
        levels_(1, Windows(problem_, target)),
        random_(seed),
        shuffles_(seed != 0) {
    settle();
  }

  Node branch(std::vector<Move>& moves) override {
    if (!alive_) return Node::Dead;
    if (const std::optional<Task> task = most_constrained()) {
      add_homes(*task, moves);
    } else {
      add_orders(moves);
    }
    return moves.empty() ? Node::Complete : Node::Open;
  }

  void apply(Move move) override {
    if (++depth_ == levels_.size()) levels_.push_back(levels_.back());
    Windows& windows = levels_[depth_] = levels_[depth_ - 1];
    if (windows.homes[move.task] != Windows::undecided) {
      windows.sequenced.push_back({move.task, move.other});
    } else {
      // Of the undecided tasks of one kind, this is taken to be the one on the lowest processor.
      for (Task twin = 0; twin < problem_.size(); ++twin) {
        if (shared_->kinds[twin] != shared_->kinds[move.task] || windows.homes[twin] != Windows::undecided) continue;
        for (Processor lower = 0; lower < move.other; ++lower) windows.forbid(twin, lower);
      }
      windows.assign(move.task, move.other);
    }
    settle();
    if (!alive_) ++shared_->failures[move.task];
  }

  void undo() override {
    --depth_;
    alive_ = true;
  }

  Schedule schedule() const override {
    Schedule slots;
    for (const Task task : problem_.graph.order())
      slots.push_back({task, windows().homes[task], head(task), head(task) + problem_.duration(task)});
    return slots;
  }

 private:
  const Windows& windows() const { return levels_[depth_]; }
  Time head(Task task) const { return windows().margin(Front, task, windows().homes[task]); }
  Time tail(Task task) const { return windows().margin(Back, task, windows().homes[task]); }

  void settle() {
    alive_ = propagator_.narrow(levels_[depth_]);
    if (!alive_) ++shared_->failures[propagator_.culprit()];
    alive_ = alive_ && packing_.fits(windows());
  }

  /// Restarts begin with the tasks that have failed most. A search to the end does not: that early, little is known.
  std::optional<Task> most_constrained() const {
    std::optional<Task> best;
    double best_score = 0;
    for (Task task = 0; task < problem_.size(); ++task) {
      if (windows().homes[task] != Windows::undecided) continue;
      double choices = 0;
      for (Processor column = 0; column < windows().columns(); ++column)
        choices += windows().allows(task, column) ? 1 : 0;
      double score = shared_->weights[task] / choices;
      if (shuffles_) score *= 1 + shared_->failures[task];
      if (score > best_score) best = task;
      best_score = std::max(best_score, score);
    }
    return best;
  }

  void add_homes(Task task, std::vector<Move>& moves) {
    for (Processor column = 0; column < windows().columns(); ++column) {
      if (windows().allows(task, column)) moves.push_back({task, column});
    }
    std::ranges::stable_sort(moves, {}, [&](Move move) {
      return windows().margin(Front, task, move.other) + windows().margin(Back, task, move.other);
    });
    if (shuffles_ && below(4, random_) == 0) std::swap(moves.front(), moves[below(moves.size(), random_)]);
  }

  /// Of the pairs that overlap if every task starts at its head, the one with the least room either way.
  void add_orders(std::vector<Move>& moves) const {
    Time tightest = -1;
    for (Task a = 0; a < problem_.size(); ++a) {
      for (Task b = 0; b < a; ++b) {
        const Time first = problem_.duration(a);
        const Time second = problem_.duration(b);
        if (windows().homes[a] != windows().homes[b]) continue;
        if (std::max(head(a), head(b)) >= std::min(head(a) + first, head(b) + second)) continue;
        const Time a_first = head(a) + first + second + tail(b);
        const Time b_first = head(b) + second + first + tail(a);
        if (std::min(a_first, b_first) <= tightest) continue;
        tightest = std::min(a_first, b_first);
        moves = {{a, b}, {b, a}};
        if (b_first < a_first) std::swap(moves[0], moves[1]);
      }
    }
  }

  std::shared_ptr<SharedTables> shared_;
  const Problem& problem_;
  Propagator propagator_;
  Packing packing_;
  std::vector<Windows> levels_;  ///< from the root down; those past depth_ are kept for their memory
  std::size_t depth_ = 0;
  bool alive_ = true;
  Random random_;
  bool shuffles_;
};

}  // namespace

SpaceFactory allocation_spaces(const Problem& problem, const Problem& mirror) {
  return [shared = std::make_shared<SharedTables>(problem, mirror)](Time target, unsigned seed) {
    return std::make_unique<Allocation>(shared, target, seed);
  };
}

}  // namespace weft::hw::schedule
