#pragma once

#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "hw/schedule/optimum/problem.h"
#include "hw/schedule/optimum/space.h"

namespace weft::hw::schedule {

using Random = std::minstd_rand;

/// Returns a number from 0 up to, and without, `count`.
inline std::size_t below(std::size_t count, Random& random) { return random() % count; }

/// Returns Luby's 1, 1, 2, 1, 1, 2, 4, ..., which is within a logarithmic factor of the best fixed restart length.
inline std::size_t luby(std::size_t index) {
  while (!std::has_single_bit(index + 1)) index -= std::bit_floor(index) - 1;
  return (index + 1) / 2;
}

/// A thread's turn at a Strategy.
struct TimeSlice {
  using Clock = std::chrono::steady_clock;

  const std::function<bool()>& stopped;  ///< the whole search is over
  Clock::time_point end;
  Random& random;

  bool over() const { return Clock::now() >= end || stopped(); }
};

/// One way to narrow the bounds on the SharedBounds. It works a few milliseconds at a time, so several can share a
/// thread.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// Works for one slice, on several threads at once. Returns false if there was nothing for this one to do.
  virtual bool work(const TimeSlice& slice) = 0;
};

/// Where threads leave their work between time slices.
template <class Work>
class ConcurrentQueue {
 public:
  std::optional<Work> take() {
    const std::scoped_lock lock(mutex_);
    if (items_.empty()) return std::nullopt;
    std::optional<Work> work(std::move(items_.back()));
    items_.pop_back();
    return work;
  }

  void put(Work work) {
    const std::scoped_lock lock(mutex_);
    items_.push_back(std::move(work));
  }

 private:
  std::mutex mutex_;
  std::vector<Work> items_;
};

/// Anneals the order of tasks and their processors. It finds schedules and proves nothing.
std::unique_ptr<Strategy> annealing(SharedBounds& bounds, const Problem& problem);

/// Schedules the graph backward and forward in turn, each time in the order that the last pass ended its tasks.
std::unique_ptr<Strategy> justification(SharedBounds& bounds);

enum class TargetChoice : std::uint8_t {
  BelowBest,  ///< failure proves the best schedule optimal
  NearBound,  ///< tight deadlines prune more and guide better
};

/// Searches one tree to its end, on as many threads as come, and then takes up the next target.
std::unique_ptr<Strategy> exhaustive_search(SharedBounds& bounds, const Problem& problem, SpaceFactory spaces,
                                            TargetChoice choice, std::size_t threads);

/// Runs short searches in random orders, which are not held up by one early mistake.
std::unique_ptr<Strategy> restarting_search(SharedBounds& bounds, const Problem& problem, SpaceFactory spaces);

enum class Encoding : std::uint8_t { Differences, TimeIndexed };

/// The encoding that suits the instance, and about how many clauses it takes.
struct EncodingPlan {
  Encoding encoding;
  std::size_t size;
};

/// Returns the plan, unless the instance is too large for either encoding.
std::optional<EncodingPlan> plan_encoding(const Problem& problem, Time target);

/// Asks Z3 for a schedule shorter than the best, until there is none.
std::unique_ptr<Strategy> z3_search(SharedBounds& bounds, Encoding encoding);

}  // namespace weft::hw::schedule
