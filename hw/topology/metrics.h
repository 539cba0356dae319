#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "hw/topology/network.h"

namespace weft::hw::topology {

/// The links on a shortest path between any two nodes.
class Distances {
 public:
  static constexpr std::uint16_t unreachable = 0xffff;

  /// Throws InputError if some terminal cannot reach another.
  explicit Distances(const Network& network);

  unsigned operator()(Node from, Node to) const { return table_[(std::size_t{to} * size_) + from]; }

 private:
  Node size_;
  std::vector<std::uint16_t> table_;
};

struct Metrics {
  std::size_t degree = 0;  ///< the most links at one node, in or out
  std::size_t least_degree = 0;
  unsigned diameter = 0;     ///< the greatest distance between terminals
  double mean_distance = 0;  ///< the mean distance between two terminals that differ
};

Metrics measure(const Network& network, const Distances& distances);

/// Lengths, in any one unit, and how much of it a link carries in a unit of time.
struct Message {
  double length = 512;
  double probe = 32;
  double header = 16;
  double flit = 8;
  double bandwidth = 1;
};

constexpr std::array<std::string_view, 4> switching_names{"circuit", "store-and-forward", "cut-through", "wormhole"};

/// Returns the latency over so many links with no contention, under each of `switching_names`.
std::array<double, 4> latencies(const Message& message, double links);

}  // namespace weft::hw::topology
