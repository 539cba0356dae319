#pragma once

#include <string>

#include "hw/topology/network.h"
#include "support/random.h"

namespace weft::test {

/// Strongly connected, with parallel links now and then, and perhaps switches.
inline hw::topology::Network random_network(int most_nodes, int most_extra_links) {
  using hw::topology::Node;
  hw::topology::Network network{.one_way = one_in(3)};
  const int size = between(2, most_nodes);
  const bool ring = network.one_way || one_in(2);
  const bool has_switches = one_in(3);
  for (int node = 0; node < size; ++node) {
    network.nodes.push_back(std::to_string(node));
    if (!has_switches || node >= size - 2 || !one_in(3)) network.terminals.push_back(node);
    const int neighbour = ring ? (node + 1) % size : between(0, std::max(0, node - 1));
    if (ring || node > 0) network.links.push_back({static_cast<Node>(node), static_cast<Node>(neighbour)});
  }
  for (int extra = between(0, between(0, most_extra_links)); extra > 0; --extra) {
    const int from = between(0, size - 1);
    network.links.push_back({static_cast<Node>(from), static_cast<Node>((from + between(1, size - 1)) % size)});
  }
  return network;
}

}  // namespace weft::test
