#include "hw/topology/network.h"

#include <fmt/format.h>

#include <utility>

#include "base/diagnostic.h"
#include "hw/dot.h"

namespace weft::hw::topology {
namespace {

bool is_switch(const DotGraph::Attribute& attribute) {
  if (attribute.miscased) throw InputError(attribute.miscased->span, "the attribute is 'switch', in lower case");
  if (!attribute.value) return false;
  const std::string& value = attribute.value->text;
  if (value != "true" && value != "false") throw InputError(attribute.value->span, "'switch' is true or false");
  return value == "true";
}

}  // namespace

Adjacency Network::arcs(Way way) const {
  Adjacency all(size());
  for (std::uint32_t i = 0; i < links.size(); ++i) {
    if (way != Way::Against) all[links[i].from].push_back({links[i].to, i});
    if (way != Way::Along) all[links[i].to].push_back({links[i].from, i});
  }
  return all;
}

Network read_network(const Source& dot) {
  const DotGraph graph = read_dot(dot, "switch");
  const auto refuse = [&](std::string why) { return InputError({.file = dot.path(), .message = std::move(why)}); };
  if (graph.nodes.size() > Network::max_nodes || graph.edges.size() > Network::max_links) {
    throw refuse(
        fmt::format("the network passes the limit of {} nodes and {} links", Network::max_nodes, Network::max_links));
  }
  Network network{.name = dot.path(), .one_way = graph.directed};
  for (const DotGraph::Node& node : graph.nodes) {
    if (!is_switch(node.attribute)) network.terminals.push_back(network.size());
    network.nodes.push_back(node.name.text);
  }
  for (const DotGraph::Edge& edge : graph.edges) {
    if (edge.from == edge.to) throw InputError(edge.span, "a link cannot join a node to itself");
    network.links.push_back({static_cast<Node>(edge.from), static_cast<Node>(edge.to)});
  }
  if (network.terminals.size() < 2) throw refuse("a network needs two nodes that are not switches");
  return network;
}

}  // namespace weft::hw::topology
