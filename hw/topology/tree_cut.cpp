#include <algorithm>
#include <ranges>
#include <utility>

#include "hw/graph.h"
#include "hw/topology/bisection.h"

namespace weft::hw::topology {
namespace {

constexpr std::uint32_t impossible = Network::max_links + 1;

/// The narrowest cut of a subtree, for each number of terminals on the far side from its root.
using Widths = std::vector<std::uint32_t>;

struct Subtree {
  Node parent = 0;
  std::uint32_t links = 0;  ///< to the parent
  Widths widths{0};
  Widths siblings;  ///< the parent's widths before this was added to them

  // With `far` of its terminals on the far side from the parent:
  std::uint32_t if_cut_off(std::size_t far) const { return widths[widths.size() - 1 - far] + links; }
  std::uint32_t width(std::size_t far) const { return std::min(widths[far], if_cut_off(far)); }

  Widths with_siblings() const {
    Widths joined(siblings.size() + widths.size() - 1, impossible);
    for (std::size_t far = 0; far < widths.size(); ++far) {
      for (std::size_t theirs = 0; theirs < siblings.size(); ++theirs)
        joined[theirs + far] = std::min(joined[theirs + far], siblings[theirs] + width(far));
    }
    return joined;
  }

  /// How many of `total` far terminals are best its own.
  std::size_t share_of(std::size_t total) const {
    const auto shares =
        std::views::iota(total - std::min(total, siblings.size() - 1), std::min(total + 1, widths.size()));
    return std::ranges::min(shares, {}, [&](std::size_t far) { return siblings[total - far] + width(far); });
  }
};

}  // namespace

std::optional<Cut> tree_cut(const Network& network) {
  const Adjacency neighbours = network.neighbours();
  // A switch may be joined to no terminal.
  const Node root = std::ranges::min(graph::breadth_first(neighbours, network.terminals.front()).order);
  const graph::BfsTree tree = graph::breadth_first(neighbours, root);
  std::vector<Subtree> subtrees(network.size());
  for (const Node terminal : network.terminals) subtrees[terminal].widths.push_back(impossible);
  for (const Node node : tree.order | std::views::drop(1) | std::views::reverse) {
    Subtree& subtree = subtrees[node];
    for (const Arc arc : neighbours[node]) {
      if (tree.depth[arc.to] > tree.depth[node]) continue;
      if (subtree.links++ > 0 && arc.to != subtree.parent) return std::nullopt;
      subtree.parent = arc.to;
    }
    subtree.siblings = std::move(subtrees[subtree.parent].widths);
    subtrees[subtree.parent].widths = subtree.with_siblings();
  }

  // From the root down, the far terminals are shared out again in the way that gave the least width.
  std::vector<bool> side(network.size());
  std::vector<std::size_t> far(network.size());
  far[root] = std::ranges::min({network.terminals.size() / 2, (network.terminals.size() + 1) / 2}, {},
                               [&](std::size_t half) { return subtrees[root].widths[half]; });
  for (const Node node : tree.order | std::views::drop(1)) {
    const Subtree& subtree = subtrees[node];
    const std::size_t share = subtree.share_of(far[subtree.parent]);
    const bool cut_off = subtree.if_cut_off(share) <= subtree.widths[share];
    far[subtree.parent] -= share;
    far[node] = cut_off ? subtree.widths.size() - 1 - share : share;
    side[node] = side[subtree.parent] != cut_off;
  }
  return cut_of(network, std::move(side));
}

}  // namespace weft::hw::topology
