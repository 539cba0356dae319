#include "hw/schedule/optimum/portfolio.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <future>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "hw/schedule/optimum/branch_and_bound.h"
#include "hw/schedule/optimum/local_search.h"
#include "hw/schedule/optimum/z3_search.h"

namespace weft::schedule {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

/// Divides the threads' time among strategies, in fixed shares.
class Portfolio {
 public:
  /// The strategy waits until it would have been owed `head_start`.
  void add(std::unique_ptr<Strategy> strategy, double share, Seconds wait = {}) {
    static int number = 0;
    const char* only = std::getenv("ONLY");
    if (only && std::string(only).find(char(97 + number++)) == std::string::npos) return;
    entries_.push_back({std::move(strategy), share, wait / share});
  }

  void run(std::size_t threads, const std::function<bool()>& stopped) {
    const std::function<bool()> over = [&] { return failed_ || stopped(); };
    std::vector<std::future<void>> helpers;
    for (std::size_t thread = 1; thread < threads && !entries_.empty(); ++thread)
      helpers.push_back(std::async(std::launch::async, [&, thread] { serve(thread, over); }));
    if (!entries_.empty()) serve(0, over);
    for (std::future<void>& helper : helpers) helper.get();
  }

 private:
  static constexpr auto turn_length = 2ms;

  struct Entry {
    std::unique_ptr<Strategy> strategy;
    double share;
    Seconds used;  ///< divided by the share
  };

  void serve(std::size_t thread, const std::function<bool()>& over) try {
    Random random(thread + 1);
    for (std::size_t refusals = 0; !over();) {
      Entry& entry = next();
      const Turn::Clock::time_point start = Turn::Clock::now();
      refusals = entry.strategy->work({over, start + turn_length, random}) ? 0 : refusals + 1;
      if (refusals > 4 * entries_.size()) std::this_thread::sleep_for(turn_length);
      const std::scoped_lock lock(mutex_);
      if (refusals == 0) entry.used += (Turn::Clock::now() - start - turn_length) / entry.share;
    }
  } catch (...) {
    failed_ = true;
    throw;
  }

  /// A turn is charged in advance, so that threads spread out.
  Entry& next() {
    const std::scoped_lock lock(mutex_);
    Entry& entry = *std::ranges::min_element(entries_, {}, &Entry::used);
    entry.used += turn_length / entry.share;
    return entry;
  }

  std::mutex mutex_;
  std::vector<Entry> entries_;
  std::atomic<bool> failed_ = false;
};

/// Gallops up from the bound, then bisects.
void refute_by_windows(Board& board) {
  const Problem& problem = board.forward();
  board.refute(board.lower() - 1, Proof::Windows);  // rounds the bound up to the unit
  Time beyond = board.upper();
  for (Time step = 0; board.lower() < beyond;) {
    const Time target = board.lower() + std::min(step, (beyond - board.lower()) / 2);
    if (overloaded(problem.graph, problem.processors, problem.heads, problem.tails, target)) {
      board.refute(target, Proof::Windows);
      step = (4 * step) + 1;
    } else {
      beyond = target;
    }
  }
}

void add_tree_search(Portfolio& portfolio, Board& board, const Problem& problem, const SpaceFactory& spaces,
                     std::size_t threads, double share) {
  portfolio.add(exhaustive_search(board, problem, spaces, Aim::BelowBest, threads), share / 2);
  portfolio.add(exhaustive_search(board, problem, spaces, Aim::NearBound, threads), share / 6);
  portfolio.add(restarting_search(board, problem, spaces), share / 3);
}

void add_own_searches(Portfolio& portfolio, Board& board, std::size_t threads) {
  const Problem& forward = board.forward();
  const Problem& backward = board.backward();
  portfolio.add(annealing(board, forward), 8);
  if (!forward.duplicate) {
    portfolio.add(annealing(board, backward), 8);
    portfolio.add(justification(board), forward.size() > 100 ? 16 : 2);
  }
  if (!forward.is_small()) return;
  constexpr std::size_t most_windows = 1'000'000;  // over all levels of a tree
  if (!forward.graph.has_delays()) {
    add_tree_search(portfolio, board, forward, timeline_spaces(forward), threads, 36);
    add_tree_search(portfolio, board, backward, timeline_spaces(backward), threads, 36);
  } else if (!forward.duplicate && forward.size() * forward.size() * forward.processors <= most_windows) {
    add_tree_search(portfolio, board, forward, allocation_spaces(forward, backward), threads, 54);
  } else {
    add_tree_search(portfolio, board, forward, placement_spaces(forward), threads, 12);
  }
}

}  // namespace

void search_optimum(Bracket& bracket, Solvers solvers, std::size_t threads, const std::function<bool()>& stopped) {
  if (bracket.closed()) return;
  Board board(bracket);
  refute_by_windows(board);
  const std::function<bool()> over = [&] { return bracket.closed() || stopped(); };
  if (solvers == Solvers::None || over()) return;

  Portfolio portfolio;
  if (solvers != Solvers::Z3) add_own_searches(portfolio, board, threads);
  if (solvers != Solvers::BranchAndBound) {
    // Stating the problem costs more than many a whole search, so Z3 joins once that has been saved up.
    if (const auto plan = plan_encoding(board.forward(), board.upper() - 1))
      portfolio.add(z3_search(board, plan->encoding), board.forward().graph.has_delays() ? 30 : 10,
                    15ms + (plan->size * 3us));
  }
  portfolio.run(solvers == Solvers::Z3 ? 1 : threads, over);
}

}  // namespace weft::schedule
