#include "hw/topology/bisection.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "random_network.h"

namespace weft::hw::topology {
namespace {

const explorer::Control unlimited;

std::uint32_t brute_force(const Network& network) {
  auto least = std::ssize(network.links);
  for (std::uint32_t set = 0; set < 1U << network.size(); ++set) {
    const auto in = [&](Node node) { return ((set >> node) & 1U) != 0; };
    if (std::ranges::count_if(network.terminals, in) != std::ssize(network.terminals) / 2) continue;
    least =
        std::min(least, std::ranges::count_if(network.links, [&](Link link) { return in(link.from) != in(link.to); }));
  }
  return static_cast<std::uint32_t>(least);
}

RC_GTEST_PROP(Bisection, IsTheLeastOfAllCuts, ()) {
  const Network network = test::random_network(13, 30);
  const Bisection bisection = bisect(network, unlimited);
  RC_ASSERT(bisection.is_proven());
  RC_ASSERT(bisection.cut.width == brute_force(network));
  RC_ASSERT(cut_of(network, bisection.cut.side).width == bisection.cut.width);
}

RC_GTEST_PROP(Bisection, NoBoundPassesIt, ()) {
  const Network network = test::random_network(12, 24);
  const std::uint32_t width = brute_force(network);
  RC_ASSERT(shortest_flow_bound(network, unlimited) <= width);
  RC_ASSERT(balanced_flow_bound(network, width + 1, unlimited) <= width);
  RC_ASSERT(with_parity(network, width) == width);
}

RC_GTEST_PROP(Bisection, Z3AloneFindsItFromAnyCut, ()) {
  const Network network = test::random_network(9, 12);
  std::vector<bool> side(network.size());
  for (std::size_t i = 1; i < network.terminals.size(); i += 2) side[network.terminals[i]] = true;
  Bisection bisection{cut_of(network, side)};
  close_gap(network, bisection, unlimited);
  RC_ASSERT(bisection.is_proven());
  RC_ASSERT(bisection.cut.width == brute_force(network));
}

TEST(Bisection, OfLargeGridsNeedsNoSearch) {
  for (const auto& [name, width] : {std::pair{"mesh:32x32", 32U},
                                    {"mesh:15x15", 16U},
                                    {"mesh:6x20", 6U},
                                    {"torus:16x16", 32U},
                                    {"torus:9x9", 20U},
                                    {"mesh:6x6x6", 36U},
                                    {"hypercube:8", 128U}}) {
    const Network network = build_network(name);
    EXPECT_EQ(shortest_flow_bound(network, unlimited), width) << name;
    EXPECT_EQ(search_cut(network, width, unlimited).width, width) << name;
  }
}

TEST(Bisection, OnceStoppedIsBoundsAroundARealCut) {
  explorer::Control stopped;
  stopped.stop(explorer::Limit::Time);
  const Network network = build_network("ccc:4");
  const Bisection bisection = bisect(network, stopped);
  EXPECT_FALSE(bisection.is_proven());
  EXPECT_LE(bisection.lower_bound, 8);
  EXPECT_EQ(cut_of(network, bisection.cut.side).width, bisection.cut.width);
}

}  // namespace
}  // namespace weft::hw::topology
