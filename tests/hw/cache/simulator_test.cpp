#include "hw/cache/simulator.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <random>
#include <vector>

#include "naive_caches.h"
#include "support/random.h"

namespace weft::hw::cache {
namespace {

using Kind = Access::Kind;
using testing::ElementsAre;

Statistics simulate(const Config& config, const std::vector<Access>& trace) {
  config.validate();
  Simulator simulator(config);
  simulator.run(trace);
  return simulator.statistics(10);
}

Counts read_blocks(std::uint64_t lines, std::uint32_t ways, const std::vector<Address>& blocks,
                   Replacement replacement = Replacement::Lru) {
  std::vector<Access> trace;
  trace.reserve(blocks.size());
  for (const Address block : blocks) trace.push_back({block});
  return simulate({{{lines, ways, 1}}, replacement}, trace).total();
}

Access reads(Core core, Address address) { return {address, 4, core, Kind::Read}; }
Access writes(Core core, Address address) { return {address, 4, core, Kind::Write}; }
Config under(std::string_view protocol) { return {.protocol = protocol_named(protocol)}; }

TEST(Placement, TwoBlocksThrashOneSet) {
  const std::vector<Address> blocks{0, 4, 0, 4, 0, 4, 0, 4};
  EXPECT_THAT(read_blocks(4, 1, blocks).outcomes, ElementsAre(2, 0, 6, 0, 0, 0));
  EXPECT_EQ(read_blocks(4, 2, blocks).misses(), 2);
  EXPECT_EQ(read_blocks(4, Geometry::fully_associative, blocks).misses(), 2);
}

TEST(Placement, AssociativityDoesNotAlwaysWin) {
  const std::vector<Address> blocks{0, 1, 2, 3, 4, 0, 1, 2, 3, 4};
  EXPECT_THAT(read_blocks(4, 1, blocks).outcomes, ElementsAre(5, 2, 0, 0, 0, 3));
  EXPECT_THAT(read_blocks(4, 4, blocks).outcomes, ElementsAre(5, 5, 0, 0, 0, 0));
}

TEST(Replacement, LruIsNotLfu) {
  EXPECT_EQ(read_blocks(2, 2, {0, 0, 1, 2, 1}, Replacement::Lru).misses(), 3);
  EXPECT_EQ(read_blocks(2, 2, {0, 0, 1, 2, 1}, Replacement::Lfu).misses(), 4);
}

TEST(Replacement, FifoShowsBeladysAnomaly) {
  const std::vector<Address> blocks{1, 2, 3, 4, 1, 2, 5, 1, 2, 3, 4, 5};
  EXPECT_EQ(read_blocks(3, 3, blocks, Replacement::Fifo).misses(), 9);
  EXPECT_EQ(read_blocks(4, 4, blocks, Replacement::Fifo).misses(), 10);
}

TEST(Replacement, RandomFillsFreeWaysFirstAndKeepsPartOfALoop) {
  std::vector<Address> loop(5000);
  for (std::size_t i = 0; i < loop.size(); ++i) loop[i] = i % 5;
  EXPECT_EQ(read_blocks(5, 5, loop, Replacement::Random).misses(), 5);
  // The block left out is one of the next four, so on average a miss comes every 2.5 accesses.
  EXPECT_NEAR(read_blocks(4, 4, loop, Replacement::Random).miss_ratio(), 0.4, 0.03);
}

TEST(Sharing, AlternateWritesToOneLineAreFalseSharing) {
  constexpr int rounds = 5;
  for (const Address apart : {8, 64, 0}) {
    std::vector<Access> trace;
    for (int i = 0; i < rounds; ++i) trace.insert(trace.end(), {writes(0, 0x1000), writes(1, 0x1000 + apart)});
    const Statistics statistics = simulate(under("msi"), trace);
    EXPECT_EQ(statistics.total()[Outcome::Compulsory], 2);
    EXPECT_EQ(statistics.total()[Outcome::FalseSharing], apart == 8 ? (2 * rounds) - 2 : 0);
    EXPECT_EQ(statistics.total()[Outcome::TrueSharing], apart == 0 ? (2 * rounds) - 2 : 0);
    ASSERT_EQ(statistics.false_shared.size(), apart == 8 ? 1 : 0);
    if (apart != 8) continue;
    EXPECT_EQ(statistics.false_shared[0].address, 0x1000);
    EXPECT_THAT(statistics.false_shared[0].users.at(0).missed, ElementsAre(Offsets{0, 3}));
    EXPECT_THAT(statistics.false_shared[0].users.at(1).written, ElementsAre(Offsets{8, 11}));
  }
}

TEST(Bus, EachProtocolHasItsTraffic) {
  const std::vector trace{reads(0, 0), writes(0, 0), writes(0, 0), reads(1, 0), writes(1, 0), reads(0, 0)};
  const auto traffic = [&](std::string_view name) { return simulate(under(name), trace).bus; };
  // Read, exclusive read, upgrade, write-through, update; write-backs, cache to cache, invalidations, bytes.
  EXPECT_EQ(traffic("msi"), (BusTraffic{{3, 0, 2, 0, 0}, 2, 2, 1, 192}));
  EXPECT_EQ(traffic("mesi"), (BusTraffic{{3, 0, 1, 0, 0}, 2, 2, 1, 192}));
  EXPECT_EQ(traffic("mosi"), (BusTraffic{{3, 0, 2, 0, 0}, 0, 2, 1, 192}));
  EXPECT_EQ(traffic("moesi"), (BusTraffic{{3, 0, 1, 0, 0}, 0, 2, 1, 192}));
  EXPECT_EQ(traffic("write-through"), (BusTraffic{{3, 0, 0, 3, 0}, 0, 0, 1, 204}));
  EXPECT_EQ(traffic("write-once"), (BusTraffic{{3, 0, 0, 2, 0}, 1, 1, 1, 200}));
  EXPECT_EQ(traffic("write-update"), (BusTraffic{{2, 0, 0, 0, 1}, 1, 1, 0, 196}));
}

TEST(Levels, DirtyLinesSinkOneLevelAtATime) {
  const Config config{{{64, 1, 64}, {128, 2, 64}}};
  std::vector trace{writes(0, 0), reads(0, 64), reads(0, 0)};
  Statistics statistics = simulate(config, trace);
  EXPECT_THAT(statistics.lower_levels.at(0).outcomes, ElementsAre(2, 0, 0, 0, 0, 1));
  EXPECT_EQ(statistics.memory, (MemoryTraffic{2, 0}));
  trace.insert(trace.end(), {reads(0, 128), reads(0, 192)});
  EXPECT_EQ(simulate(config, trace).memory, (MemoryTraffic{4, 1}));
}

TEST(Levels, AFlushWritesBackAndStartsCold) {
  const Statistics statistics =
      simulate({{{64, 1, 64}, {128, 2, 64}}}, {writes(0, 0), {.kind = Kind::Flush}, reads(0, 0)});
  EXPECT_EQ(statistics.total()[Outcome::Compulsory], 2);
  EXPECT_EQ(statistics.memory, (MemoryTraffic{2, 1}));
}

TEST(Levels, FetchesAreSkippedUnifiedOrSplit) {
  const std::vector trace{reads(0, 0), {.address = 64, .kind = Kind::Fetch}, reads(0, 0)};
  const auto with = [&](Instructions mode) { return simulate({.levels = {{64, 1, 64}}, .instructions = mode}, trace); };
  EXPECT_EQ(with(Instructions::Skip).fetches_skipped, 1);
  EXPECT_EQ(with(Instructions::Skip).total().misses(), 1);
  EXPECT_EQ(with(Instructions::Unified).total().misses(), 3);
  EXPECT_EQ(with(Instructions::Split).total().misses(), 1);
  EXPECT_EQ(with(Instructions::Split).fetches.misses(), 1);
}

TEST(Simulator, TakesTheLastAddress) {
  const Access last{~Address{0}};
  EXPECT_THAT(simulate({{{4, 2, 1}}}, {last, last}).total().outcomes, ElementsAre(1, 0, 0, 0, 0, 1));
}

Geometry random_geometry(std::uint32_t line) {
  const auto ways = test::one_of<std::uint32_t>({1, 2, 3, 4, 17, 20});
  return {std::uint64_t{line} * ways * test::between(1, 4), ways, line};
}

std::vector<Access> random_trace(const Geometry& geometry, int cores, bool with_writes) {
  std::mt19937 random(test::between(0, 1 << 20));
  const std::uint64_t span = geometry.size * test::between(1, 3);
  std::vector<Access> trace(test::between(1, 600));
  for (Access& access : trace) {
    access = {random() % (1 + (random() % span)), 1 + static_cast<std::uint32_t>(random() % (geometry.line + 1)),
              static_cast<Core>(random() % cores), static_cast<Kind>(with_writes ? random() % 3 : 0)};
  }
  return trace;
}

RC_GTEST_PROP(Simulator, AgreesWithANaiveOne, ()) {
  Config config{{random_geometry(test::one_of<std::uint32_t>({1, 4, 16, 128}))},
                test::one_of({Replacement::Lru, Replacement::Fifo, Replacement::Lfu})};
  config.protocol = protocols()[test::between(0, static_cast<int>(protocols().size()) - 1)];
  if (config.protocol.name != "write-update" && test::one_in(4))
    config.protocol = without_write_allocation(config.protocol);
  const int cores = test::between(1, 4);
  const std::vector<Access> trace = random_trace(config.levels.front(), cores, true);

  test::NaiveCaches naive(config);
  for (const Access& access : trace) naive.run(access);
  const Statistics statistics = simulate(config, trace);
  RC_ASSERT(statistics.cores.size() == naive.counts.size());
  for (const CoreCounts& core : statistics.cores) RC_ASSERT(core.counts.outcomes == naive.counts[core.core].outcomes);
  RC_ASSERT(statistics.bus.invalidations == naive.invalidations);
  RC_ASSERT(statistics.memory.reads + statistics.bus.cache_to_cache == naive.fills);
  if (cores == 1 && config.protocol.name.starts_with("m"))
    RC_ASSERT(statistics.bus.write_backs == naive.dirty_evictions);
}

RC_GTEST_PROP(Simulator, ASecondLevelIsACacheOfTheFirstsMisses, ()) {
  const Config config{{random_geometry(4), random_geometry(test::one_of<std::uint32_t>({4, 8}))}};
  const std::vector<Access> trace = random_trace(config.levels.back(), 1, false);
  test::NaiveCache first{config.levels[0].sets(), config.levels[0].ways};
  test::NaiveCaches second(Config{{config.levels[1]}});
  for (const Access& access : trace) {
    for (Line line = access.address / 4; line <= access.last_byte() / 4; ++line) {
      if (!first.lines.contains(line)) second.run({line * 4});
      first.reference(line, true);
    }
  }
  RC_ASSERT(simulate(config, trace).lower_levels.at(0).outcomes == second.counts[0].outcomes);
}

}  // namespace
}  // namespace weft::hw::cache
