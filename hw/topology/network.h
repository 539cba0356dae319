#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"
#include "hw/graph.h"

namespace weft::hw::topology {

using Node = graph::Vertex;
using graph::Adjacency;
using graph::Arc;

struct Link {
  Node from = 0;
  Node to = 0;
};

struct Network {
  static constexpr std::size_t max_nodes = 4096;
  static constexpr std::size_t max_links = std::size_t{1} << 17;

  /// How it is best drawn.
  enum class Shape : std::uint8_t { Any, Grid, Circle, Star, Tree, Cycles };

  std::string name;
  std::vector<std::string> nodes;
  std::vector<Link> links;      ///< may be parallel; none is a loop
  std::vector<Node> terminals;  ///< the nodes that send and receive, in order; the others only switch
  bool one_way = false;
  Shape shape = Shape::Any;
  /// If the nodes are the points of a grid, its sides. The first coordinate varies fastest.
  std::vector<std::uint32_t> sides;
  bool wraps = false;

  Node size() const { return static_cast<Node>(nodes.size()); }
  /// Returns each node's links, in their order.
  Adjacency neighbours() const { return arcs(Way::Both); }
  /// Returns the links that a packet can leave each node by.
  Adjacency exits() const { return arcs(one_way ? Way::Along : Way::Both); }
  /// Returns the links that a packet can enter each node by, each leading back to where it came from.
  Adjacency entrances() const { return arcs(one_way ? Way::Against : Way::Both); }

 private:
  enum class Way : std::uint8_t { Along, Against, Both };

  Adjacency arcs(Way way) const;
};

/// Builds a network such as `ring:8` or `mesh:4x4`. Throws InputError.
Network build_network(std::string_view specification);

/// Reads DOT. A `digraph` has one-way links, and a node with `switch=true` is no terminal. Throws InputError.
Network read_network(const Source& dot);

}  // namespace weft::hw::topology
