#pragma once

// All that `weft schedule` finds out about one task graph.

#include <atomic>
#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "explorer/control.h"
#include "hw/schedule/anomalies.h"
#include "hw/schedule/greedy.h"
#include "hw/schedule/incumbent.h"
#include "hw/schedule/optimum/portfolio.h"
#include "hw/schedule/speedup.h"

namespace weft::hw::schedule {

struct Request {
  static constexpr std::size_t max_sweep = 256;
  static constexpr std::size_t max_sweep_slots = 5'000'000;  ///< tasks times processors

  Machine machine;
  std::vector<Task> list;  ///< the user's own, if any
  Solvers solvers = Solvers::All;
  std::size_t threads = 0;  ///< the number of threads; 0 for one on each core
  bool sweep = false;
  double growth = 1.5;  ///< the exponent for Sun and Ni's law
  bool anomalies = false;
};

struct Greedy {
  Rule rule = Rule::Declared;
  Schedule schedule;
};

struct Guarantees {
  Time makespan = 0;                    ///< the makespan that no list schedule exceeds
  std::optional<double> ratio;          ///< the worst ratio of any list schedule to the optimum; only without delays
  std::optional<double> longest_first;  ///< the same for that list; only for independent tasks
};

struct Sweep {
  struct Point {
    std::size_t processors = 0;
    Time list = 0;  ///< the first greedy schedule's makespan
    Time makespan = 0;
    Time lower_bound = 0;
    double speedup = 1;  ///< the speedup of the best schedule
    double efficiency = 1;
    double amdahl = 1;
    double gustafson = 1;
    double sun_ni = 1;
  };
  std::vector<Phase> profile;
  double serial_fraction = 0;
  double growth = 0;
  std::vector<Point> points;
};

struct Findings {
  Machine machine;
  Time work_bound = 0;
  Time critical_path = 0;
  std::vector<Greedy> greedy;  ///< the user's list first
  Guarantees guarantees;
  Optimum optimum;
  std::optional<Sweep> sweep;
  std::optional<Anomalies> anomalies;
  std::optional<GreedyRange> greedy_range;
  bool complete = false;                          ///< every optimum is proven, and nothing was cut short
  explorer::Limit limit = explorer::Limit::None;  ///< why not, unless the solvers asked for could do no more
};

/// The graph must outlive it.
class Study {
 public:
  using Clock = std::chrono::steady_clock;

  /// Makes the greedy schedules.
  Study(const TaskGraph& graph, Request request);

  /// Shares the time until `deadline` among the searches.
  void run(const explorer::Control& control, Clock::time_point deadline);

  /// Returns the findings so far. Any thread may ask at any time.
  Findings findings(const explorer::Control& control) const;
  const Incumbent& incumbent() const { return incumbent_; }

 private:
  /// A machine of the sweep.
  struct SmallerMachine {
    SmallerMachine(const TaskGraph& graph, Machine machine) : incumbent(graph, machine) {}
    Incumbent incumbent;
    Time list = 0;
  };

  std::vector<Greedy> start_from_greedy(Incumbent& incumbent) const;
  void add_smaller_machines(const explorer::Control& control);
  void search(const explorer::Control& control, Clock::time_point deadline);
  /// Says when one of `parts` equal shares of the time that is left is over.
  std::function<bool()> share_of_time(const explorer::Control& control, Clock::time_point deadline,
                                      std::ptrdiff_t parts);
  Sweep sweep() const;

  const TaskGraph& graph_;
  Request request_;
  std::vector<Listing> listings_;
  Incumbent incumbent_;
  std::vector<Greedy> greedy_;
  std::atomic<bool> out_of_time_ = false;

  mutable std::mutex mutex_;  ///< the lock for what follows
  std::deque<SmallerMachine> smaller_;
  Anomalies anomalies_;
  GreedyRange greedy_range_{GreedyRange::Outcome::Stopped};
};

}  // namespace weft::hw::schedule
