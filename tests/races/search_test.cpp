// Searches that are large enough to be shared among threads, one for each part that threads share. ThreadSanitizer is
// the judge; what is asserted here shows that the part was reached.

#include "explorer/backends/cpu/search.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "explorer/threads.h"
#include "lang/system/model_system.h"
#include "lang/weft/reader.h"
#include "properties/check.h"
#include "properties/explore/simulation.h"
#include "support/process.h"
#include "support/thread_communicator.h"

namespace weft::properties {
namespace {

using lang::EngineChoice;
using testing::Contains;
using testing::HasSubstr;

constexpr std::size_t threads = 4;

/// The counters run from 0 to 5.
std::string counters(int count, const std::string& more = "") {
  return "type Id = 0..<" + std::to_string(count) +
         "\nvar n: [Id]0..5\nrule count(i: Id) when n[i] < 5 { n[i] += 1 }\nfinal over: true\n" + more;
}
constexpr std::uint64_t states_of_five = 7776;
constexpr std::uint64_t states_of_six = 6 * states_of_five;

std::unique_ptr<const ir::Model> lowered(const std::string& text) {
  return weftlang::read(weftlang::Program(std::make_shared<const Source>("model.weft", text)), lang::default_variant);
}

Verdict search(const std::string& text, CheckOptions options = {}, const Environment& environment = {}) {
  const auto model = lowered(text);
  lang::ModelSystem system(*model, {.engine = EngineChoice::Interpret});
  explorer::Control control;
  options.threads = threads;
  return check(system, options, control, environment);
}

/// It is large enough for the table to be built again in parallel.
TEST(Races, InAPlainSearch) {
  const Verdict verdict = search(counters(7), {.statistics = Detail::All});
  EXPECT_EQ(verdict.outcome, Outcome::Verified);
  EXPECT_EQ(verdict.counts.states, 6 * states_of_six);
}

TEST(Races, WhenManyThreadsFindViolations) {
  const Verdict verdict = search(counters(5, R"(
    invariant low: sum(n) < 12
    reachable top(i: Id): n[i] == 5
    rule claim when sum(n) == 13 { assert odd: n[0] % 2 == 1 }
    rule spill when sum(n) == 14 { n[1] += 3 })"),
                                 {.all = true});
  EXPECT_EQ(std::ranges::count(verdict.properties, Outcome::Violated, &PropertyVerdict::outcome), 3);
}

TEST(Races, InCompression) {
  const Verdict verdict =
      search("var n: [0..4]0..0xffffffffff\nrule count(i: 0..4) when n[i] < 5 { n[i] += 1 }\nfinal over: true\n",
             {.max_memory = 1U << 20U, .scale = {.compression = explorer::Compression::On}});
  EXPECT_TRUE(verdict.storage.compressed);
  EXPECT_EQ(verdict.counts.states, states_of_five);
}

TEST(Races, InASpill) {
  const test::Scratch scratch;
  const Verdict verdict = search(counters(6), {.max_memory = 200'000, .scale = {.spill = scratch.path("spill")}});
  EXPECT_TRUE(verdict.storage.spilled);
  EXPECT_EQ(verdict.counts.states, states_of_six);
}

TEST(Races, InACheckpoint) {
  const test::Scratch scratch;
  const Scale scale{.checkpoint = scratch.path("saved")};
  search(counters(6), {.max_depth = 15, .scale = scale});
  const Verdict verdict = search(counters(6), {.scale = scale});
  EXPECT_GT(verdict.storage.resumed, 0);
  EXPECT_EQ(verdict.counts.states, states_of_six);
}

/// The last step of each counter depends on the others, so a reduced search still has wide levels.
constexpr const char* reducible = R"(var n: [0..5]0..5
  var order: queue<0..5, 6>
  rule count(i: 0..5) when n[i] < 4 { n[i] += 1 }
  rule report(i: 0..5) when n[i] == 4 { n[i] = 5; order.push(i) }
  final over: true)";

TEST(Races, InPartialOrderReduction) {
  const Verdict verdict = search(reducible, {.por = Por::On});
  EXPECT_THAT(verdict.assumptions, Contains("partial-order reduction"));
  EXPECT_GT(verdict.counts.states, 1000);
}

TEST(Races, AmongRanks) {
  for (const Por por : {Por::Off, Por::On}) {
    test::ThreadCommunicator::launch(2, [&](explorer::Communicator& comm) {
      const Verdict verdict = search(por == Por::On ? reducible : counters(5), {.por = por}, {&comm});
      EXPECT_EQ(verdict.outcome, Outcome::Verified);
    });
  }
}

TEST(Races, WhenSymmetryIsGivenUp) {
  const Verdict verdict = search(counters(4, R"(
    type Node = symmetric(2)
    var first: Node
    var last: Node?
    init(k: Node) { first = k }
    rule pick when sum(n) == 10 { for k in Node { last = k } })"));
  EXPECT_EQ(verdict.outcome, Outcome::Verified);
  EXPECT_THAT(verdict.assumptions, Contains(HasSubstr("no symmetry reduction over Node")));
}

TEST(Races, InLiveness) {
  const Verdict verdict = search(counters(5, R"(
    optional rule reset(i: Id) when n[i] == 3 { n[i] = 0 }
    possible ends(i: Id): n[i] == 5
    liveness moves(i: Id): n[i] == 1 ~> n[i] == 2
    liveness arrives(i: Id): eventually n[i] == 5)"),
                                 {.all = true});
  EXPECT_EQ(verdict.counts.states, states_of_five);
  EXPECT_EQ(std::ranges::count(verdict.properties, Outcome::Violated, &PropertyVerdict::outcome), 1);
}

TEST(Races, InTheChangeOfTier) {
  // The first level is so long that the other threads are still in it when the code is ready.
  const auto model = lowered(R"(var n: 0..<100_000
    init(first: 0..<100_000) { n = first }
    rule mix { n = sum((n * k + 1) % 7 for k in 0..<30) })");
  lang::ModelSystem system(*model, {});
  explorer::Control control;
  EXPECT_EQ(check(system, {.threads = threads, .deadlock = false}, control).counts.states, 100'000);
  EXPECT_TRUE(system.compiled());
}

TEST(Races, InASimulation) {
  const auto model = lowered(counters(5, "invariant apart: n[0] < 5 or n[1] + n[2] > 0"));
  lang::ModelSystem system(*model, {.engine = EngineChoice::Interpret, .symmetry = false});
  explorer::Control control;
  EXPECT_EQ(simulate({system, {.threads = threads}, control}, {.seed = 1, .runs = 20'000, .depth = 30}).verdict.outcome,
            Outcome::Violated);
}

/// It passes if ThreadSanitizer reports it.
TEST(PlantedRace, InAnObserver) {
  struct Careless final : explorer::Observer {
    void discovered(explorer::Stepper& /*stepper*/, lts::States batch, lts::StateId /*first*/,
                    std::size_t /*depth*/) override {
      states += batch.size();
    }
    std::size_t states = 0;
  } careless;
  const auto model = lowered(counters(6));
  lang::ModelSystem system(*model, {.engine = EngineChoice::Interpret});
  explorer::on_threads(threads, [&](std::size_t count) {
    const std::vector<explorer::Observer*> observers(count, &careless);
    explorer::Budget budget(std::size_t{1} << 24U);
    explorer::Control control;
    const auto search = search_on_cpus(system, observers, budget, control);
    while (search->advance()) continue;
  });
  EXPECT_GT(careless.states, 0);
}

/// The product is large enough for the threads to look for a giant component together.
TEST(Races, InTheComponentsOfAFormula) {
  const std::string ring = "rule again(i: Id) when n[i] == 5 { n[i] = 0 }\n";
  EXPECT_EQ(search(counters(6, ring + "liveness settles: eventually always n[0] != 2")).outcome, Outcome::Violated);
  EXPECT_EQ(search(counters(5, ring + "liveness all_count(i: Id): always eventually n[i] == 2")).outcome,
            Outcome::Verified);
}

TEST(Races, InFollowingMembersThroughRenamings) {
  const Verdict verdict = search(R"(
    type Id = symmetric(6)
    var n: [Id]0..9
    rule count(i: Id) { n[i] = (n[i] + 1) % 10 }
    liveness all_count(i: Id): always eventually n[i] == 2)");
  EXPECT_EQ(verdict.outcome, Outcome::Verified);
  EXPECT_EQ(verdict.counts.states, 5005);
}

TEST(Races, InSpecs) {
  const Verdict verdict = search(counters(5, R"(
    spec Total { var total: 0..25; rule add when total < 25 { total += 1 } }
    refines Total { total = sum(n) }
    step grows(i: Id): n[i] >= old(n[i]))"));
  EXPECT_EQ(verdict.outcome, Outcome::Verified);
}

}  // namespace
}  // namespace weft::properties
