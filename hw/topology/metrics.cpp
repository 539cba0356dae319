#include "hw/topology/metrics.h"

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/diagnostic.h"

namespace weft::hw::topology {

Distances::Distances(const Network& network) : size_(network.size()), table_(std::size_t{size_} * size_, unreachable) {
  // Routing asks of one destination at a time, so each search starts there and goes against the links.
  std::vector<std::pair<Node, Node>> reversed;
  for (const Link link : network.links) {
    reversed.emplace_back(link.to, link.from);
    if (!network.one_way) reversed.emplace_back(link.from, link.to);
  }
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass, reversed.begin(),
                                                   reversed.end(), size_);
  std::vector<boost::default_color_type> colours(size_);
  std::vector<unsigned> distance(size_);
  for (Node to = 0; to < size_; ++to) {
    std::ranges::fill(distance, unreachable);
    distance[to] = 0;
    const auto recorder = boost::make_bfs_visitor(boost::record_distances(distance.data(), boost::on_tree_edge()));
    boost::breadth_first_search(graph, to, boost::visitor(recorder).color_map(colours.data()));
    std::ranges::copy(distance, table_.data() + (std::size_t{to} * size_));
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
