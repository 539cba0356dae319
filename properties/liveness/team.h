#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "explorer/threads.h"
#include "properties/liveness/explored_graph.h"

namespace weft::properties {

/// Some of the search's threads, which work on one task together.
class Team {
 public:
  /// Its members are the threads from `first` on.
  Team(const ExploredGraph& explored, std::size_t first, std::size_t size)
      : explored_(explored), first_(first), size_(size) {}

  std::size_t first() const { return first_; }
  std::size_t size() const { return size_; }

  /// Calls `action(thread, index)` for each index below `count`, roughly in order, until the Control stops.
  template <class Action>
  void for_each(std::size_t count, const Action& action, std::size_t chunk = 1024) const {
    std::atomic<std::size_t> next = 0;
    explorer::on_each_thread(std::clamp<std::size_t>((count + chunk - 1) / chunk, 1, size_), [&](std::size_t member) {
      for (std::size_t begin = next.fetch_add(chunk); begin < count && !explored_.control.stopped();
           begin = next.fetch_add(chunk)) {
        for (std::size_t i = begin; i < std::min(begin + chunk, count); ++i) action(first_ + member, i);
      }
    });
  }

  /// Searches breadth first. `visit(thread, node, found)` adds to `found` the nodes that are to be visited next.
  template <class Visit>
  void spread(BudgetedVector<std::uint32_t> frontier, const Visit& visit) const {
    struct alignas(64) Found {
      BudgetedVector<std::uint32_t> nodes;
    };
    std::vector<Found> found(size_, {explored_.make_vector<std::uint32_t>()});
    while (!frontier.empty()) {
      for_each(frontier.size(),
               [&](std::size_t thread, std::size_t i) { visit(thread, frontier[i], found[thread - first_].nodes); });
      frontier.clear();
      for (Found& each : found) {
        frontier.insert(frontier.end(), each.nodes.begin(), each.nodes.end());
        each.nodes.clear();
      }
    }
  }

 private:
  const ExploredGraph& explored_;
  std::size_t first_;
  std::size_t size_;
};

/// Reads and writes memory that other threads may use at the same time, in no particular order.
template <class T>
T load_shared(const T& variable) {
  return std::atomic_ref(const_cast<T&>(variable)).load(std::memory_order_relaxed);
}

template <class T>
void store_shared(T& variable, std::type_identity_t<T> value) {
  std::atomic_ref(variable).store(value, std::memory_order_relaxed);
}

}  // namespace weft::properties
