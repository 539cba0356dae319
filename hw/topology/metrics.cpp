#include "hw/topology/metrics.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostic.h"
#include "hw/graph.h"

namespace weft::hw::topology {

Distances::Distances(const Network& network) : size_(network.size()), table_(std::size_t{size_} * size_, unreachable) {
  // Routing asks of one destination at a time, so each search starts there and goes against the links.
  const Adjacency entrances = network.entrances();
  for (Node to = 0; to < size_; ++to) {
    const graph::BfsTree tree = graph::breadth_first(entrances, to);
    for (const Node from : tree.order)
      table_[(std::size_t{to} * size_) + from] = static_cast<std::uint16_t>(tree.depth[from]);
  }
  for (const Node to : network.terminals) {
    for (const Node from : network.terminals) {
      if ((*this)(from, to) != unreachable) continue;
      throw InputError(
          {.file = network.name,
           .message = fmt::format("no path leads from '{}' to '{}'{}", network.nodes[from], network.nodes[to],
                                  network.one_way ? "; the links of a digraph are one-way" : "")});
    }
  }
}

Metrics measure(const Network& network, const Distances& distances) {
  Metrics metrics{.least_degree = network.links.size()};
  for (const std::vector<Arc>& arcs : network.neighbours()) {
    metrics.degree = std::max(metrics.degree, arcs.size());
    metrics.least_degree = std::min(metrics.least_degree, arcs.size());
  }
  std::uint64_t total = 0;
  for (const Node to : network.terminals) {
    for (const Node from : network.terminals) {
      total += distances(from, to);
      metrics.diameter = std::max(metrics.diameter, distances(from, to));
    }
  }
  const std::size_t pairs = network.terminals.size() * (network.terminals.size() - 1);
  metrics.mean_distance = static_cast<double>(total) / static_cast<double>(pairs);
  return metrics;
}

std::array<double, 4> latencies(const Message& message, double links) {
  const auto if_each_node_awaits = [&](double lead) {
    return ((lead * (links - 1)) + message.length) / message.bandwidth;
  };
  return {if_each_node_awaits(message.probe), if_each_node_awaits(message.length), if_each_node_awaits(message.header),
          if_each_node_awaits(message.flit)};
}

}  // namespace weft::hw::topology
