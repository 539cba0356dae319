#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>
#include <utility>
#include <vector>

namespace weft::hw::schedule {

using Time = std::int64_t;
/// A task's position in the order of declaration.
using Task = std::uint32_t;
using Processor = std::uint32_t;

// Within these limits, no sum of times over all tasks and processors overflows.
inline constexpr Time max_weight = 1'000'000'000;
inline constexpr std::size_t max_tasks = 100'000;
inline constexpr std::size_t max_processors = 4096;
/// A time later than any other, of which several can be added.
inline constexpr Time never = Time{1} << 60;

struct Edge {
  Task from = 0;
  Task to = 0;
  Time delay = 0;  ///< the time of the message, if the two run on different processors
};

/// An edge, seen from one of its ends.
struct Link {
  Task task = 0;
  Time delay = 0;
};

/// Each task has an edge to the next, and the last to the first.
struct Cycle : std::exception {
  explicit Cycle(std::vector<Task> members) : tasks(std::move(members)) {}
  std::vector<Task> tasks;
};

/// Tasks and what they wait for. A task of no duration runs on a processor, but does not occupy it.
class TaskGraph {
 public:
  /// No two edges may join the same tasks. Throws Cycle.
  TaskGraph(std::vector<Time> durations, std::vector<Edge> edges);

  std::size_t size() const { return durations_.size(); }
  Time duration(Task task) const { return durations_[task]; }
  const std::vector<Time>& durations() const { return durations_; }
  const std::vector<Edge>& edges() const { return edges_; }
  std::span<const Link> predecessors(Task task) const { return predecessors_[task]; }
  std::span<const Link> successors(Task task) const { return successors_[task]; }

  /// Returns all tasks, each after its predecessors.
  const std::vector<Task>& order() const { return order_; }
  /// Returns a task's position in order().
  std::size_t rank(Task task) const { return ranks_[task]; }

  Time work() const { return work_; }
  bool has_delays() const { return has_delays_; }

  /// Returns the graph with every edge turned round.
  TaskGraph reversed() const;

 private:
  /// Each task's links, side by side.
  class Adjacency {
   public:
    Adjacency(std::size_t tasks, std::span<const Edge> edges, Task Edge::* near, Task Edge::* far);
    std::span<const Link> operator[](Task task) const {
      return {links_.data() + starts_[task], links_.data() + starts_[task + 1]};
    }

   private:
    std::vector<std::size_t> starts_;
    std::vector<Link> links_;
  };

  std::vector<Time> durations_;
  std::vector<Edge> edges_;
  Adjacency predecessors_;
  Adjacency successors_;
  std::vector<Task> order_;
  std::vector<std::size_t> ranks_;
  Time work_;
  bool has_delays_;
};

}  // namespace weft::hw::schedule
