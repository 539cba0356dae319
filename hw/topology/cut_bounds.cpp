#include <algorithm>
#include <cmath>
#include <ranges>
#include <vector>

#include "hw/graph.h"
#include "hw/topology/bisection.h"

namespace weft::hw::topology {
namespace {

using Loads = std::vector<double>;  ///< by link

double crossing_units(const Network& network) {
  const std::size_t half = network.terminals.size() / 2;
  return static_cast<double>(2 * half * (network.terminals.size() - half));
}

std::uint32_t bound_from(const Network& network, const Loads& loads, int rounds = 1) {
  // Far more than the rounding of the sums, and far less than a link.
  constexpr double margin = 1 - 1e-7;
  const double links = rounds * crossing_units(network) / std::ranges::max(loads);
  return with_parity(network, static_cast<std::uint32_t>(std::ceil(links * margin)));
}

std::vector<double> unit_demands(const Network& network) {
  std::vector<double> demands(network.size());
  for (const Node terminal : network.terminals) demands[terminal] = 1;
  return demands;
}

/// Carries each terminal's unit to `sink`, by the links that are shortest in sum.
void load_shortest_tree(const Adjacency& neighbours, const std::vector<double>& lengths, Node sink,
                        std::vector<double> flow, Loads& loads) {
  const auto [order, towards] = graph::shortest_paths(neighbours, lengths, sink);
  for (const Node node : order | std::views::drop(1) | std::views::reverse) {
    loads[towards[node].link] += flow[node];
    flow[towards[node].to] += flow[node];
  }
}

}  // namespace

std::uint32_t shortest_flow_bound(const Network& network, const explorer::Control& control) {
  const Adjacency neighbours = network.neighbours();
  const std::vector<double> demands = unit_demands(network);
  // By each node's first link on a shortest path, which in a mesh is dimension order; and spread over all such links.
  Loads first_loads(network.links.size());
  Loads spread_loads(network.links.size());
  std::vector<Arc> nearer;
  for (const Node sink : network.terminals) {
    if (control.stopped()) return 1;
    const graph::BfsTree tree = graph::breadth_first(neighbours, sink);
    std::vector<double> first = demands;
    std::vector<double> spread = demands;
    for (const Node node : tree.order | std::views::drop(1) | std::views::reverse) {
      nearer.clear();
      for (const Arc arc : neighbours[node]) {
        if (tree.depth[arc.to] < tree.depth[node]) nearer.push_back(arc);
      }
      first_loads[nearer.front().link] += first[node];
      first[nearer.front().to] += first[node];
      const double share = spread[node] / static_cast<double>(nearer.size());
      for (const Arc arc : nearer) {
        spread_loads[arc.link] += share;
        spread[arc.to] += share;
      }
    }
  }
  return std::max(bound_from(network, first_loads), bound_from(network, spread_loads));
}

std::uint32_t balanced_flow_bound(const Network& network, std::uint32_t goal, const explorer::Control& control) {
  constexpr std::size_t work = 30'000'000;
  constexpr std::size_t most_rounds = 100;
  const auto rounds = static_cast<int>(std::min(most_rounds, work / (network.terminals.size() * network.links.size())));
  // A link that is a whole round's fair load ahead of another counts as this many powers of e longer.
  const double steepness = 4 * goal / crossing_units(network);
  const Adjacency neighbours = network.neighbours();
  const std::vector<double> demands = unit_demands(network);
  Loads loads(network.links.size());
  std::vector<double> lengths(loads.size());
  std::uint32_t bound = 1;
  for (int round = 1; round <= rounds && bound < goal; ++round) {
    for (const Node sink : network.terminals) {
      if (control.stopped()) return bound;
      const double most = std::ranges::max(loads);
      std::ranges::transform(loads, lengths.begin(), [&](double load) { return std::exp(steepness * (load - most)); });
      load_shortest_tree(neighbours, lengths, sink, demands, loads);
    }
    bound = std::max(bound, bound_from(network, loads, round));
  }
  return bound;
}

std::uint32_t with_parity(const Network& network, std::uint32_t bound) {
  // The links that leave a side have the parity of the sum of its degrees.
  const auto odd = static_cast<std::size_t>(
      std::ranges::count_if(network.neighbours(), [](const std::vector<Arc>& arcs) { return arcs.size() % 2 == 1; }));
  const bool all_odd = odd == network.size() && odd == network.terminals.size();
  if (odd > 0 && !all_odd) return bound;
  return bound % 2 == odd / 2 % 2 ? bound : bound + 1;
}

}  // namespace weft::hw::topology
