#include <algorithm>
#include <limits>
#include <utility>

#include "hw/pipeline/scheduler/problem.h"

namespace weft::hw::pipeline {
namespace {

/// A schedule that grows by one operation at a time.
class Partial {
 public:
  explicit Partial(const Problem& problem)
      : problem_(problem),
        leaving_(problem.operations.size()),
        waiting_for_(problem.operations.size()),
        times_(problem.operations.size()),
        taken_(problem.units.size()) {
    for (const Edge& edge : problem.edges) {
      leaving_[edge.from].push_back(edge);
      ++waiting_for_[edge.to];
    }
  }

  std::vector<int> longest_paths() const {
    std::vector<int> paths(times_.size());
    for (std::size_t i = paths.size(); i-- > 0;) {
      paths[i] = problem_.operations[i].tail;
      for (const Edge& edge : leaving_[i]) paths[i] = std::max(paths[i], edge.gap + paths[edge.to]);
    }
    return paths;
  }

  /// It is not placed, and all its predecessors are.
  bool ready(std::size_t operation) const { return waiting_for_[operation] == 0; }

  int earliest(std::size_t operation, int from = 0) {
    int& time = times_[operation];
    time = std::max(time, from);
    while (!fits(operation, time)) ++time;
    return time;
  }

  /// At the time that `earliest` gave last.
  void place(std::size_t operation) {
    const int time = times_[operation];
    for (const Use& use : problem_.operations[operation].uses) {
      std::vector<int>& taken = taken_[use.unit];
      taken.resize(std::max<std::size_t>(taken.size(), time + use.offset + use.cycles));
      for (int k = 0; k < use.cycles; ++k) taken[time + use.offset + k] += use.amount;
    }
    --waiting_for_[operation];
    for (const Edge& edge : leaving_[operation]) {
      times_[edge.to] = std::max(times_[edge.to], time + edge.gap);
      --waiting_for_[edge.to];
    }
  }

  const Times& times() const { return times_; }

 private:
  bool fits(std::size_t operation, int time) const {
    for (const Use& use : problem_.operations[operation].uses) {
      const std::vector<int>& taken = taken_[use.unit];
      const int end = std::min(static_cast<int>(taken.size()), time + use.offset + use.cycles);
      for (int cycle = time + use.offset; cycle < end; ++cycle) {
        if (taken[cycle] + use.amount > problem_.units[use.unit].count) return false;
      }
    }
    return true;
  }

  const Problem& problem_;
  std::vector<std::vector<Edge>> leaving_;
  std::vector<int> waiting_for_;
  Times times_;                          ///< until it is placed, a lower bound
  std::vector<std::vector<int>> taken_;  ///< by unit and cycle
};

}  // namespace

int length_of(const Problem& problem, const Times& times) {
  int length = 0;
  for (std::size_t i = 0; i < times.size(); ++i) length = std::max(length, times[i] + problem.operations[i].tail);
  return length;
}

Times list_schedule(const Problem& problem) {
  Partial partial(problem);
  const std::vector<int> paths = partial.longest_paths();
  for (std::size_t placed = 0; placed < paths.size(); ++placed) {
    std::size_t best = 0;
    std::pair best_rank{std::numeric_limits<int>::max(), 0};
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (!partial.ready(i)) continue;
      if (const std::pair rank{partial.earliest(i), -paths[i]}; rank < best_rank) {
        best = i;
        best_rank = rank;
      }
    }
    partial.place(best);
  }
  return partial.times();
}

Times in_order_schedule(const Problem& problem) {
  Partial partial(problem);
  int time = 0;
  for (std::size_t i = 0; i < problem.operations.size(); ++i) {
    time = partial.earliest(i, time);
    partial.place(i);
  }
  return partial.times();
}

}  // namespace weft::hw::pipeline
