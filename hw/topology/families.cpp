// The networks that have names.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/diagnostic.h"
#include "base/numbers.h"
#include "base/spelling.h"
#include "hw/topology/network.h"

namespace weft::hw::topology {
namespace {

using Shape = Network::Shape;
using Sizes = std::vector<std::uint32_t>;

[[noreturn]] void refuse(std::string message) { throw InputError({.message = std::move(message)}); }

/// So many terminals, named by their numbers.
Network unlinked(std::uint64_t size, Shape shape) {
  if (size > Network::max_nodes) refuse(fmt::format("the network passes the limit of {} nodes", Network::max_nodes));
  if (size < 2) refuse("a network needs two nodes");
  Network network{.shape = shape};
  for (Node node = 0; node < size; ++node) {
    network.nodes.push_back(std::to_string(node));
    network.terminals.push_back(node);
  }
  return network;
}

void join(Network& network, Node from, Node to) {
  if (network.links.size() == Network::max_links)
    refuse(fmt::format("the network passes the limit of {} links", Network::max_links));
  network.links.push_back({from, to});
}

/// Beyond the limit of nodes, if it is not exact.
std::uint64_t two_to(std::uint32_t exponent) { return std::uint64_t{1} << std::min(exponent, 20U); }

/// The links come one dimension after another. A side of two does not wrap, since its ends are neighbours already.
Network grid(const Sizes& sides, bool wraps, Shape shape = Shape::Grid) {
  std::uint64_t size = 1;
  for (const std::uint32_t side : sides) size = std::min(size * side, Network::max_nodes + 1);
  Network network = unlinked(size, shape);
  network.sides = sides;
  network.wraps = wraps;
  std::ranges::fill(network.nodes, "");
  std::uint32_t stride = 1;
  for (const std::uint32_t side : sides) {
    for (Node node = 0; node < size; ++node) {
      const std::uint32_t at = node / stride % side;
      network.nodes[node] += fmt::format("{}{}", network.nodes[node].empty() ? "" : ",", at);
      if (at + 1 < side) join(network, node, node + stride);
      if (at + 1 == side && wraps && side > 2) join(network, node, node - (at * stride));
    }
    stride *= side;
  }
  return network;
}

Network mesh(const Sizes& sides) { return grid(sides, false); }
Network torus(const Sizes& sides) { return grid(sides, true); }
Network ring(const Sizes& size) { return grid(size, true, Shape::Circle); }

Network one_way_ring(const Sizes& size) {
  Network network = ring(size);
  network.one_way = true;
  return network;
}

Network chordal_ring(const Sizes& sizes) {
  const std::uint32_t size = sizes[0];
  Network network = unlinked(size, Shape::Circle);
  Sizes steps = sizes;
  steps[0] = 1;
  for (const std::uint32_t step : steps) {
    if (step > size / 2 || std::ranges::count(steps, step) > 1)
      refuse(fmt::format("the chords of a ring of {} are distinct, and from 2 to {} long", size, size / 2));
    // A chord straight across would be made from both of its ends.
    for (Node node = 0; node < (2 * step == size ? step : size); ++node) join(network, node, (node + step) % size);
  }
  return network;
}

Network complete(const Sizes& size) {
  Network network = unlinked(size[0], Shape::Circle);
  for (Node to = 0; to < network.size(); ++to) {
    for (Node from = 0; from < to; ++from) join(network, from, to);
  }
  return network;
}

Network star(const Sizes& size) {
  Network network = unlinked(size[0], Shape::Star);
  for (Node leaf = 1; leaf < network.size(); ++leaf) join(network, 0, leaf);
  return network;
}

Network tree(const Sizes& levels) {
  Network network = unlinked(two_to(levels[0]) - 1, Shape::Tree);
  for (Node child = 1; child < network.size(); ++child) join(network, (child - 1) / 2, child);
  return network;
}

/// Leiserson's: only the leaves are terminals, and a subtree has as many links to its parent as it has leaves.
Network fat_tree(const Sizes& levels) {
  Network network = unlinked(two_to(levels[0]) - 1, Shape::Tree);
  const Node first_leaf = network.size() / 2;
  network.terminals.erase(network.terminals.begin(), network.terminals.begin() + first_leaf);
  for (const Node leaf : network.terminals) {
    for (Node child = leaf; child > 0; child = (child - 1) / 2) join(network, (child - 1) / 2, child);
  }
  return network;
}

Network hypercube(const Sizes& dimensions) {
  Network network = grid(Sizes(std::min(dimensions[0], 20U), 2), false);
  for (Node node = 0; node < network.size(); ++node) network.nodes[node] = fmt::format("{:0{}b}", node, dimensions[0]);
  return network;
}

Network cube_connected_cycles(const Sizes& dimensions) {
  const std::uint32_t k = dimensions[0];
  Network network = unlinked(k * two_to(k), Shape::Cycles);
  for (Node node = 0; node < network.size(); ++node) {
    const std::uint32_t corner = node / k;
    const std::uint32_t place = node % k;
    network.nodes[node] = fmt::format("{:0{}b},{}", corner, k, place);
    join(network, node, (corner * k) + ((place + 1) % k));
    if (const std::uint32_t across = corner ^ (1U << place); corner < across) join(network, node, (across * k) + place);
  }
  return network;
}

struct Family {
  std::string_view example;
  Network (*build)(const Sizes&);
  std::uint32_t least = 1;  ///< of its first number
  std::size_t fewest_numbers = 1;
  std::size_t most_numbers = 1;

  std::string_view name() const { return example.substr(0, example.find(':')); }
};

constexpr std::array families{
    Family{"line:8", mesh, 2},
    Family{"ring:8", ring, 3},
    Family{"one-way-ring:8", one_way_ring, 3},
    Family{"chordal-ring:16,4", chordal_ring, 4, 2, 12},
    Family{"complete:8", complete, 2},
    Family{"star:8", star, 2},
    Family{"tree:4", tree, 2},
    Family{"fat-tree:4", fat_tree, 2},
    Family{"mesh:4x4", mesh, 1, 2, 12},
    Family{"torus:4x4", torus, 1, 2, 12},
    Family{"hypercube:4", hypercube},
    Family{"ccc:3", cube_connected_cycles, 3},
};

const Family& family_named(std::string_view name) {
  const auto* const family = std::ranges::find(families, name, &Family::name);
  if (family != families.end()) return *family;
  std::vector<std::string> names;
  std::vector<std::string_view> examples;
  for (const Family& each : families) {
    names.emplace_back(each.name());
    examples.push_back(each.example);
  }
  const std::string hint = did_you_mean(name, names);
  refuse(fmt::format("there is no such file, and no network called '{}'{}", name,
                     hint.empty() ? fmt::format("; there are {}", fmt::join(examples, " ")) : hint));
}

/// None, unless all are positive numbers.
Sizes sizes_in(std::string_view text) {
  Sizes sizes;
  while (true) {
    const std::string_view digits = leading(text, is_digit);
    // A number that does not fit is beyond the limit of nodes.
    if (digits.empty() || sizes.emplace_back(parse_integer<std::uint32_t>(digits).value_or(~0U)) == 0) return {};
    if (digits == text) return sizes;
    if (text.find_first_of("xX,:") != digits.size()) return {};
    text.remove_prefix(digits.size() + 1);
  }
}

}  // namespace

Network build_network(std::string_view specification) {
  const std::size_t colon = specification.find(':');
  const Family& family = family_named(specification.substr(0, colon));
  const Sizes sizes = colon == std::string_view::npos ? Sizes{} : sizes_in(specification.substr(colon + 1));
  if (sizes.size() < family.fewest_numbers || sizes.size() > family.most_numbers)
    refuse(fmt::format("'{}' should have the form of {}", specification, family.example));
  if (sizes[0] < family.least) refuse(fmt::format("the smallest of its kind is {}:{}", family.name(), family.least));
  Network network = family.build(sizes);
  network.name = specification;
  return network;
}

}  // namespace weft::hw::topology
