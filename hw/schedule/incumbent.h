#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

#include "hw/schedule/schedule.h"

namespace weft::hw::schedule {

/// What showed that no schedule is shorter.
enum class Proof : std::uint8_t {
  Work,            ///< the work, spread evenly
  CriticalPath,    ///< without delays
  Windows,         ///< the times between which each task must run, and the work that they force into some interval
  BranchAndBound,  ///< a search that ran out of branches
  Z3Differences,
  Z3TimeIndexed,
  MoreProcessors,  ///< a bound for a larger machine
};

/// What made a schedule.
enum class FoundBy : std::uint8_t { Greedy, LocalSearch, BranchAndBound, Z3, FewerProcessors };

/// What is known of the optimum: it lies between the bound and the schedule's makespan.
struct Optimum {
  Schedule schedule;
  Time makespan = never;
  FoundBy found_by = FoundBy::Greedy;
  Time lower_bound = 0;
  Proof proof = Proof::Work;

  bool proven() const { return lower_bound == makespan; }
};

/// The Optimum so far, which all threads narrow and read. The graph must outlive it.
class Incumbent {
 public:
  /// Starts from the work and the critical path.
  Incumbent(const TaskGraph& graph, Machine machine);

  const TaskGraph& graph() const { return graph_; }
  Machine machine() const { return machine_; }

  Time lower() const { return lower_.load(std::memory_order_relaxed); }
  Time upper() const { return upper_.load(std::memory_order_relaxed); }
  bool closed() const { return lower() == upper(); }
  Optimum best() const;

  // Both throw std::logic_error if the schedule is invalid or the bounds would cross.
  void offer(Schedule schedule, FoundBy found_by);
  void raise(Time bound, Proof proof);

 private:
  void publish();

  const TaskGraph& graph_;
  Machine machine_;
  mutable std::mutex mutex_;
  Optimum best_;
  std::atomic<Time> lower_ = 0;
  std::atomic<Time> upper_ = never;
};

}  // namespace weft::hw::schedule
