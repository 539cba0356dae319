#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <string>

#include "hw/topology/analysis.h"
#include "random_network.h"
#include "support/refusal.h"

namespace weft::hw::topology {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Degree, diameter, bisection width, links.
std::string figures(const std::string& name) {
  const Analysis analysis = analyse({name}, explorer::Control());
  EXPECT_TRUE(analysis.bisection.is_proven());
  return fmt::format("{} {} {} {}", analysis.metrics.degree, analysis.metrics.diameter, analysis.bisection.cut.width,
                     analysis.network.links.size());
}

std::string refusal(const std::string& name) {
  return test::refusal_of([&] { build_network(name); });
}

TEST(Networks, HaveTheirKnownFigures) {
  EXPECT_EQ(figures("line:8"), "2 7 1 7");
  EXPECT_EQ(figures("ring:7"), "2 3 2 7");
  EXPECT_EQ(figures("one-way-ring:8"), "2 7 2 8");
  EXPECT_EQ(figures("star:8"), "7 2 4 7");
  EXPECT_EQ(figures("complete:8"), "7 1 16 28");
  EXPECT_EQ(figures("tree:4"), "3 6 1 14");
  EXPECT_EQ(figures("fat-tree:4"), "8 6 4 24");
  EXPECT_EQ(figures("mesh:4x4"), "4 6 4 24");
  EXPECT_EQ(figures("mesh:3x3"), "4 4 4 12");
  EXPECT_EQ(figures("torus:4x4"), "4 4 8 32");
  EXPECT_EQ(figures("torus:3x3"), "4 2 8 18");
  EXPECT_EQ(figures("torus:2x2"), "2 2 2 4");
  EXPECT_EQ(figures("hypercube:4"), "4 4 8 32");
  EXPECT_EQ(figures("ccc:3"), "3 6 4 36");
  EXPECT_EQ(figures("ccc:4"), "3 8 8 96");
  EXPECT_EQ(figures("chordal-ring:16,4"), "4 3 8 32");
  EXPECT_EQ(figures("chordal-ring:8,4"), "3 2 4 12");
}

TEST(Networks, AreRefusedWithTheCause) {
  EXPECT_THAT(refusal("tours:4x4"), HasSubstr("did you mean 'torus'?"));
  EXPECT_THAT(refusal("mesh:4"), HasSubstr("the form of mesh:4x4"));
  EXPECT_THAT(refusal("mesh:4x"), HasSubstr("the form of mesh:4x4"));
  EXPECT_THAT(refusal("ring:2"), HasSubstr("ring:3"));
  EXPECT_THAT(refusal("chordal-ring:8,5"), HasSubstr("from 2 to 4"));
  for (const char* name : {"hypercube:64", "ccc:4000000000", "mesh:65536x65536", "ring:99999999999", "complete:4000"})
    EXPECT_THAT(refusal(name), HasSubstr("limit")) << name;
}

TEST(Networks, AStrictGraphHasNoParallelLinks) {
  const auto links = [](const std::string& text) { return read_network(Source("n.dot", text)).links.size(); };
  EXPECT_EQ(links("graph { a -- b -- a -- b }"), 3);
  EXPECT_EQ(links("strict graph { a -- b -- a -- b }"), 1);
  EXPECT_EQ(links("strict digraph { a -> b -> a -> b }"), 2);
}

TEST(Latency, OverFourIntermediateNodes) {
  EXPECT_THAT(analyse({"line:6"}, explorer::Control()).worst_latencies, ElementsAre(640, 2560, 576, 544));
}

RC_GTEST_PROP(Distances, AreFloydAndWarshalls, ()) {
  const Network network = test::random_network(12, 10);
  const Node size = network.size();
  std::vector expected(size, std::vector(size, size));
  for (Node node = 0; node < size; ++node) expected[node][node] = 0;
  for (const Link link : network.links) {
    expected[link.from][link.to] = 1;
    if (!network.one_way) expected[link.to][link.from] = 1;
  }
  for (Node via = 0; via < size; ++via) {
    for (auto& row : expected) {
      for (Node to = 0; to < size; ++to) row[to] = std::min(row[to], row[via] + expected[via][to]);
    }
  }
  const Distances distances(network);
  for (Node from = 0; from < size; ++from) {
    for (Node to = 0; to < size; ++to) RC_ASSERT(distances(from, to) == expected[from][to]);
  }
}

}  // namespace
}  // namespace weft::hw::topology
