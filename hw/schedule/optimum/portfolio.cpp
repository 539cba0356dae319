// No one method is best on all graphs, so they take turns, and each starts from the bounds that the others have found.

#include "hw/schedule/optimum/portfolio.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "explorer/threads.h"
#include "hw/schedule/greedy.h"
#include "hw/schedule/optimum/strategy.h"

namespace weft::hw::schedule {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds slice_length{2};

/// Divides the time of all threads among strategies, in fixed shares.
class TimeSharing {
 public:
  using Seconds = std::chrono::duration<double>;

  /// The strategy starts once it is owed `saved`, and only while `bounds` is open.
  void add(const SharedBounds& bounds, std::unique_ptr<Strategy> strategy, double share, Seconds saved = {}) {
    entries_.push_back({&bounds, std::move(strategy), share, saved / share});
  }

  /// Every thread asks `over` between time slices. An exception on one ends all.
  void run(std::size_t threads, const std::function<bool()>& over) {
    if (entries_.empty()) return;
    const std::function<bool()> failed_or_over = [&] { return failed_ || over(); };
    explorer::on_threads(threads, [&](std::size_t count) {
      tbb::parallel_for(
          std::size_t{0}, count, [&](std::size_t thread) { serve(thread, failed_or_over); }, tbb::simple_partitioner());
    });
  }

 private:
  struct Entry {
    const SharedBounds* bounds;
    std::unique_ptr<Strategy> strategy;
    double share;
    Seconds used;  ///< divided by the share
  };

  void serve(std::size_t thread, const std::function<bool()>& over) try {
    Random random(thread + 1);
    while (!over()) {
      Entry& entry = next();
      const TimeSlice::Clock::time_point start = TimeSlice::Clock::now();
      if (!entry.bounds->is_open(entry.bounds->lower()) || !entry.strategy->work({over, start + slice_length, random}))
        continue;
      const std::scoped_lock lock(mutex_);
      entry.used += (TimeSlice::Clock::now() - start - slice_length) / entry.share;
    }
  } catch (...) {
    failed_ = true;
    throw;
  }

  /// A slice is charged in advance, so that threads spread out.
  Entry& next() {
    const std::scoped_lock lock(mutex_);
    Entry& entry = *std::ranges::min_element(entries_, {}, &Entry::used);
    entry.used += slice_length / entry.share;
    return entry;
  }

  std::mutex mutex_;
  std::vector<Entry> entries_;
  std::atomic<bool> failed_ = false;
};

/// Gallops up from the bound, then bisects.
void refute_by_windows(SharedBounds& bounds) {
  const Problem& problem = bounds.forward();
  bounds.refute(bounds.lower() - 1, Proof::Windows);  // rounds the bound up to the unit
  Time beyond = bounds.upper();
  for (Time step = 0; bounds.lower() < beyond;) {
    const Time target = bounds.lower() + std::min(step, (beyond - bounds.lower()) / 2);
    if (overloaded(problem.graph, problem.processors, problem.heads, problem.tails, target)) {
      bounds.refute(target, Proof::Windows);
      step = (4 * step) + 1;
    } else {
      beyond = target;
    }
  }
}

/// Shares are roughly in percent.
class Portfolio {
 public:
  explicit Portfolio(std::size_t threads) : threads_(threads) {}

  void add_searches(SharedBounds& bounds, double scale) {
    const Problem& forward = bounds.forward();
    const Problem& backward = bounds.backward();
    sharing_.add(bounds, annealing(bounds, forward), (forward.duplicate ? 16 : 8) * scale);
    if (!forward.duplicate) {
      sharing_.add(bounds, annealing(bounds, backward), 8 * scale);
      sharing_.add(bounds, justification(bounds), (forward.size() > 100 ? 16 : 2) * scale);
    }
    if (!forward.is_small()) return;
    constexpr std::size_t most_windows = 1'000'000;  // over all levels of a tree
    if (!forward.graph.has_delays()) {
      add_tree_search(bounds, forward, timeline_spaces(forward), 36 * scale);
      add_tree_search(bounds, backward, timeline_spaces(backward), 36 * scale);
      // With few tasks, or few for each processor, the difficulty is often one of packing.
      if (forward.size() <= std::clamp<std::size_t>(5 * forward.processors, 32, 100))
        add_tree_search(bounds, forward, allocation_spaces(forward, backward), 18 * scale);
    } else if (!forward.duplicate && forward.size() * forward.size() * forward.processors <= most_windows) {
      add_tree_search(bounds, forward, allocation_spaces(forward, backward), 54 * scale);
    } else {
      add_tree_search(bounds, forward, placement_spaces(forward), 12 * scale);
    }
  }

  void add_z3(SharedBounds& bounds) {
    const std::optional<EncodingPlan> plan = plan_encoding(bounds.forward(), bounds.upper() - 1);
    if (!plan) return;
    // Stating the problem costs more than many a whole search, so Z3 joins once that has been saved up.
    const double share = bounds.forward().graph.has_delays() ? 30 : 10;
    sharing_.add(bounds, z3_search(bounds, plan->encoding), share, 15ms + (plan->size * 3us));
  }

  void run(const std::function<bool()>& over) { sharing_.run(threads_, over); }

 private:
  void add_tree_search(SharedBounds& bounds, const Problem& problem, const SpaceFactory& spaces, double share) {
    sharing_.add(bounds, exhaustive_search(bounds, problem, spaces, TargetChoice::BelowBest, threads_), share / 2);
    sharing_.add(bounds, exhaustive_search(bounds, problem, spaces, TargetChoice::NearBound, threads_), share / 6);
    sharing_.add(bounds, restarting_search(bounds, problem, spaces), share / 3);
  }

  std::size_t threads_;
  TimeSharing sharing_;
};

/// The optimum with duplication lies between those of two problems without, on which search is much stronger.
class BoundingProblems {
 public:
  explicit BoundingProblems(Incumbent& incumbent)
      : incumbent_(incumbent),
        relaxed_graph_(with_free_copies(incumbent.graph(), copyable_tasks(incumbent.graph()))),
        relaxed_(relaxed_graph_, incumbent.machine().processors),
        restricted_(incumbent.graph(), incumbent.machine().processors) {}

  void join(Portfolio& portfolio) {
    portfolio.add_searches(relaxed_.bounds, 0.2);
    portfolio.add_searches(restricted_.bounds, 0.2);
  }

  void pass_bounds_on() {
    if (relaxed_.incumbent.lower() > incumbent_.lower()) {
      const Optimum best = relaxed_.incumbent.best();
      incumbent_.raise(best.lower_bound, best.proof);
    }
    if (restricted_.incumbent.upper() < incumbent_.upper()) {
      const Optimum best = restricted_.incumbent.best();
      incumbent_.offer(best.schedule, best.found_by);
    }
  }

 private:
  struct BoundingProblem {
    BoundingProblem(const TaskGraph& graph, std::size_t processors)
        : incumbent(graph, {processors}), bounds(incumbent) {
      incumbent.offer(list_schedule(graph, processors, list_for(graph, Rule::CriticalPath)), FoundBy::Greedy);
      refute_by_windows(bounds);
    }
    Incumbent incumbent;
    SharedBounds bounds;
  };

  Incumbent& incumbent_;
  TaskGraph relaxed_graph_;
  BoundingProblem relaxed_;
  BoundingProblem restricted_;
};

}  // namespace

void search_optimum(Incumbent& incumbent, Solvers solvers, std::size_t threads, const std::function<bool()>& stopped) {
  if (incumbent.closed()) return;
  SharedBounds bounds(incumbent);
  refute_by_windows(bounds);
  if (solvers == Solvers::None || incumbent.closed() || stopped()) return;

  std::optional<BoundingProblems> bounding;
  Portfolio portfolio(solvers == Solvers::Z3 ? 1 : threads);
  if (solvers != Solvers::Z3) {
    portfolio.add_searches(bounds, 1);
    if (bounds.forward().duplicate) bounding.emplace(incumbent).join(portfolio);
  }
  if (solvers != Solvers::BranchAndBound) portfolio.add_z3(bounds);
  portfolio.run([&] {
    if (bounding) bounding->pass_bounds_on();
    return incumbent.closed() || stopped();
  });
}

}  // namespace weft::hw::schedule
