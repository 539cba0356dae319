#pragma once

// The graph algorithms of Boost.Graph, on plain containers. Each takes a vertex's edges in their order.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

namespace weft::hw::graph {

using Vertex = std::uint32_t;
constexpr Vertex no_vertex = ~0U;

/// A numbered edge, seen from one of its ends.
struct Arc {
  Vertex to = 0;
  std::uint32_t link = 0;
};
using Adjacency = std::vector<std::vector<Arc>>;
using SuccessorLists = std::vector<std::vector<Vertex>>;

struct BfsTree {
  std::vector<Vertex> order;         ///< the vertices found, the roots first
  std::vector<std::uint32_t> depth;  ///< each vertex's distance from the roots
  std::vector<Vertex> parent;        ///< each vertex's parent, or `no_vertex`
};

BfsTree breadth_first(const Adjacency& adjacency, Vertex root);
/// Searches an implicit graph. `expand` is called once for each vertex found, in order, and adds its successors.
BfsTree breadth_first(std::size_t size, std::span<const Vertex> roots,
                      const std::function<void(Vertex, std::vector<Vertex>&)>& expand);

/// Returns the vertices that `root` reaches, in depth-first preorder.
std::vector<Vertex> depth_first(const SuccessorLists& lists, Vertex root);
/// Returns the first cycle that a depth-first search closes, or no vertices if the graph is acyclic.
std::vector<Vertex> find_cycle(const SuccessorLists& lists);

struct ShortestPathTree {
  std::vector<Vertex> order;  ///< the vertices reached, by distance and then by number
  std::vector<Arc> towards;   ///< each vertex's first link on the way to the root
};

/// Runs Dijkstra's algorithm, with a length for each link.
ShortestPathTree shortest_paths(const Adjacency& adjacency, std::span<const double> lengths, Vertex root);

/// The constraint `time[from] + gap <= time[to]`, which is an edge of length `gap`.
struct DifferenceConstraint {
  std::size_t from = 0;
  std::size_t to = 0;
  int gap = 0;
};
constexpr int no_path = std::numeric_limits<int>::min() / 2;

/// Returns the positions of edges that form a cycle of positive length, if there is one, by Bellman and Ford.
std::vector<std::size_t> positive_cycle(std::size_t size, std::span<const DifferenceConstraint> edges);
/// Returns the greatest length, or `no_path`, from each vertex to each other, by Floyd and Warshall.
std::vector<std::vector<int>> longest_paths(std::size_t size, std::span<const DifferenceConstraint> edges);

}  // namespace weft::hw::graph
