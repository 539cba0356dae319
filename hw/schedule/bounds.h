#pragma once

// Lower bounds that take no search.

#include <boost/dynamic_bitset.hpp>

#include <cstddef>
#include <span>
#include <vector>

#include "hw/schedule/task_graph.h"

namespace weft::hw::schedule {

using TaskSet = boost::dynamic_bitset<std::uint64_t>;

Time work_bound(const TaskGraph& graph, std::size_t processors);

/// Returns when each task starts if processors are plenty and messages instant.
std::vector<Time> earliest_starts(const TaskGraph& graph);

Time critical_path(const TaskGraph& graph);

/// Returns each task's ancestors, or nothing if the graph is too large for that to be cheap.
std::vector<TaskSet> ancestors_of(const TaskGraph& graph);

/// Returns for each task a time before which no copy of it starts. `ancestors` may be empty.
std::vector<Time> heads_of(const TaskGraph& graph, std::size_t processors, std::span<const TaskSet> ancestors);

/// Energetic reasoning. If each task starts no sooner than its head and ends its tail before `target`, must some
/// interval hold more work than the processors can do?
bool overloaded(const TaskGraph& graph, std::size_t processors, std::span<const Time> heads,
                std::span<const Time> tails, Time target);

/// Tasks that share a processor with one that waits for them.
class LocalWork {
 public:
  /// A predecessor, which is done here or else sends its result.
  struct Input {
    Time head;  ///< here
    Time duration;
    Time arrival;  ///< when its result would come from elsewhere
  };

  void clear() { jobs_.clear(); }
  void add(Time head, Time duration);
  Time finish() const;

  /// Returns the soonest that this work and all `inputs` can be here. Those that would arrive last are the ones to do
  /// locally, which is Papadimitriou and Yannakakis's bound. Changes the work, and the order of the inputs.
  Time finish_with(std::span<Input> inputs);

 private:
  std::vector<std::pair<Time, Time>> jobs_;  ///< head and duration, sorted
};

}  // namespace weft::hw::schedule
