#include "hw/topology/deadlock.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <random>
#include <string>

#include "all_traffic.h"
#include "hw/topology/analysis.h"
#include "hw/topology/routing.h"
#include "random_network.h"
#include "support/refusal.h"

namespace weft::hw::topology {
namespace {

using Finding = Deadlock::Finding;

const explorer::Control unlimited;

Deadlock judge(const std::string& name, const std::string& rule, unsigned lanes = 1,
               Switching switching = Switching::Wormhole, Buffers buffers = Buffers::PerLink) {
  const Network network = build_network(name);
  const Distances distances(network);
  Routing routing(network, rule_named(rule, network, distances, lanes), lanes, buffers);
  return find_deadlock(routing, switching, unlimited);
}

Deadlock judge_table(const std::string& name, const std::string& table, unsigned lanes = 1,
                     Switching switching = Switching::Wormhole) {
  const Network network = build_network(name);
  Routing routing(network, read_table(Source("table", table), network, lanes, "--virtual-channels"), lanes,
                  Buffers::PerLink);
  return find_deadlock(routing, switching, unlimited);
}

std::string table_error(const std::string& table) {
  return test::refusal_of([&] { judge_table("ring:4", table); });
}

TEST(Deadlock, OfSharedBuffers) {
  EXPECT_EQ(judge("line:3", "xy").finding, Finding::Acyclic);
  EXPECT_EQ(judge("line:2", "xy", 1, Switching::WholePackets, Buffers::PerNode).configuration.size(), 2);
}

TEST(Deadlock, InRings) {
  for (const Switching switching : {Switching::WholePackets, Switching::Wormhole}) {
    EXPECT_EQ(judge("one-way-ring:4", "dateline", 2, switching).finding, Finding::Acyclic);
    EXPECT_EQ(judge("one-way-ring:4", "dateline", 1, switching).configuration.size(), 4);
    EXPECT_EQ(judge("one-way-ring:4", "xy", 1, switching).configuration.size(), 4);
    EXPECT_EQ(judge("one-way-ring:3", "xy", 2, switching).configuration.size(), 6);
  }
  EXPECT_EQ(judge("ring:3", "xy").finding, Finding::Acyclic);
  EXPECT_EQ(judge("torus:5x6", "xy").configuration.size(), 5);
  for (const unsigned lanes : {2, 3, 4}) EXPECT_EQ(judge("torus:5x6x4", "dateline", lanes).finding, Finding::Acyclic);
}

TEST(Deadlock, InMeshes) {
  for (const Switching switching : {Switching::WholePackets, Switching::Wormhole}) {
    for (const char* mesh : {"mesh:2x2", "mesh:7x6"}) {
      EXPECT_EQ(judge(mesh, "xy", 1, switching).finding, Finding::Acyclic);
      EXPECT_EQ(judge(mesh, "west-first", 1, switching).finding, Finding::Acyclic);
      EXPECT_EQ(judge(mesh, "adaptive", 1, switching).configuration.size(), 4);
      EXPECT_EQ(judge(mesh, "adaptive", 2, switching).configuration.size(), 8);
      EXPECT_EQ(judge(mesh, "escape", 2, switching).finding, Finding::Drains);
    }
  }
  EXPECT_EQ(judge("hypercube:5", "xy").finding, Finding::Acyclic);
  EXPECT_EQ(judge("fat-tree:4", "adaptive").finding, Finding::Acyclic);
}

TEST(Deadlock, WestFirstForbidsOnlyTheTwoTurnsToTheWest) {
  // Each of the eight turns is one dependency in the smallest mesh.
  EXPECT_EQ(judge("mesh:2x2", "adaptive").count_dependencies(), 8);
  EXPECT_EQ(judge("mesh:2x2", "west-first").count_dependencies(), 6);
  EXPECT_EQ(judge("mesh:2x2", "xy").count_dependencies(), 4);
}

TEST(Deadlock, IsOpenOnceStopped) {
  explorer::Control stopped;
  stopped.stop(explorer::Limit::Time);
  EXPECT_FALSE(analyse({"mesh:4x4", "xy"}, stopped).is_complete());
}

TEST(Tables, TheMostParticularLineWins) {
  const std::string ring = "0 * 1:0\n1 * 2:0\n2 * 3:0\n3 * 0:0\n";
  EXPECT_EQ(judge_table("one-way-ring:4", ring, 2).configuration.size(), 4);
  const std::string dateline = ring + "3->0 * 1:1  # past the line\r\n\n0 -> \"1\" : 1\t* 2:1";
  EXPECT_EQ(judge_table("one-way-ring:4", dateline, 2).finding, Finding::Acyclic);
}

TEST(Tables, ADeadlockMayNeedPacketsThatHaveComeAWay) {
  // All are injected on lane 0, and go on on lane 1.
  const Deadlock deadlock = judge_table(
      "one-way-ring:4", "0 * 1:0\n1 * 2:0\n2 * 3:0\n3 * 0:0\n3->0 * 1:1\n0->1 * 2:1\n1->2 * 3:1\n2->3 * 0:1", 2);
  ASSERT_EQ(deadlock.configuration.size(), 4);
  for (const Packet& packet : deadlock.configuration) EXPECT_EQ(packet.path.size(), 2);
}

TEST(Tables, ACycleMayDeadlockWormsAlone) {
  // Lane 0 is an escape with no cycle of its own, but a worm can stretch from one of its channels to another.
  const std::string table = "0 1 1:0\n0 2 1:0\n1 0 0:0\n1 2 2:0\n2 * 1:0\n0->1:0 2 2:0 0:1\n";
  EXPECT_EQ(judge_table("line:3", table, 2, Switching::WholePackets).finding, Finding::Drains);
  const Deadlock deadlock = judge_table("line:3", table, 2, Switching::Wormhole);
  ASSERT_EQ(deadlock.configuration.size(), 1);
  EXPECT_EQ(deadlock.configuration[0].length, 2);
}

TEST(Tables, WormsThatWouldOverlapAreNoDeadlock) {
  // A head in 1->0:0 waits for both lanes of 0->1. Only its own body could hold them, and it lies in one.
  const std::string table = "0 * 1\n1 0 0:1\n2 * 1\n1 2 2 0:0\n";
  EXPECT_EQ(judge_table("line:3", table, 2).finding, Finding::Refuted);
}

TEST(Tables, PacketsMayHaveToMakeWayForEachOther) {
  // The two that deadlock 0->1:0 and 1->0:0 are each injected into the channel where the other ends up.
  const std::string table =
      "0 * 1:3\n1 0 0:3\n1 3 2\n2 * 1\n2 3 3\n3 * 2\n0->1:3 2 2\n"
      "1 2 0:0\n1->0:0 2 1:1\n0->1:1 2 2 0:1\n1->0:1 2 1:0\n0->1:0 2 0:0\n"
      "0 3 1:0\n0->1:0 3 0:2\n1->0:2 3 1:2\n0->1:2 3 2 0:0\n1->0:0 3 1:0\n";
  const Deadlock deadlock = judge_table("line:4", table, 4, Switching::WholePackets);
  ASSERT_EQ(deadlock.configuration.size(), 2);
  EXPECT_FALSE(std::ranges::is_sorted(moves_of(deadlock.configuration)));
}

TEST(Tables, SayWhereAndWhyTheyAreRefused) {
  EXPECT_EQ(table_error("0 * 1\n7 * 1"), "2:1: the network has no node '7'");
  EXPECT_EQ(table_error("0 * 2"), "1:5: no link leads from '0' to '2'");
  EXPECT_EQ(table_error("0 *"), "1:4: expected the next node");
  EXPECT_EQ(table_error("0 * 1:1"), "1:7: expected a virtual channel from 0 to 0; --virtual-channels gives more");
  EXPECT_EQ(table_error("0 2 1\n0 2 3"), "2:1: line 1 routes the same packets; put all their hops on one line");
  EXPECT_EQ(table_error("0 * 1"), "0:0: no line routes a packet at '1' for '0'");
  EXPECT_EQ(table_error("0 * 1\n1 * 2\n2 * 1\n3 * 0"), "0:0: a packet for '0' that is sent to '2' goes round for ever");
}

/// Always with some hop that leads nearer, and now and then with another that need not.
Rule random_rule(const Network& network, const Distances& distances, unsigned lanes, bool looks_back) {
  const auto hops = [&distances, lanes, looks_back, exits = network.exits(), seed = test::between(0, 1 << 20),
                     rarity = test::one_of({2U, 4U, 100U})](const Position& position, Node destination,
                                                            std::vector<Hop>& choices) {
    const unsigned past = looks_back && position.from ? 1 + (*position.from * lanes) + position.lane : 0;
    std::minstd_rand dice(
        static_cast<std::uint32_t>(seed + (0x9e3779b9 * ((((past * 8) + position.at) * 8) + destination))));
    const auto roll = [&](std::size_t sides) { return static_cast<unsigned>((dice() >> 8) % sides); };
    const std::vector<Arc>& arcs = exits[position.at];
    Node next = arcs[roll(arcs.size())].to;
    while (distances(next, destination) >= distances(position.at, destination)) next = arcs[roll(arcs.size())].to;
    choices.push_back({next, 1U << roll(lanes)});
    if (roll(rarity) == 0) choices.push_back({arcs[roll(arcs.size())].to, 1U << roll(lanes)});
  };
  return {"random", hops, looks_back};
}

RC_GTEST_PROP(Deadlock, AgreesWithASearchOfAllTraffic, ()) {
  Network network = test::random_network(5, 2);
  while (network.terminals.size() > 2 && test::one_in(2))
    network.terminals.erase(network.terminals.begin() +
                            test::between(0, static_cast<int>(network.terminals.size()) - 1));
  const Distances distances(network);
  const unsigned lanes = test::between(1, 2);
  const Buffers buffers = test::one_in(5) ? Buffers::PerNode : Buffers::PerLink;
  const Switching switching = test::one_of({Switching::Wormhole, Switching::WholePackets});
  Routing routing(network, random_rule(network, distances, lanes, buffers == Buffers::PerLink && test::one_in(2)),
                  lanes, buffers);

  const Deadlock deadlock = find_deadlock(routing, switching, unlimited);
  const std::optional<bool> deadlocks = test::AllTraffic(routing, switching).can_deadlock(3000);
  RC_TAG(static_cast<int>(deadlock.finding), deadlocks ? fmt::format("{}", *deadlocks) : "too many states");
  if (deadlocks && deadlock.finding != Finding::Unreached) RC_ASSERT(deadlock.is_free() == !*deadlocks);
}

}  // namespace
}  // namespace weft::hw::topology
