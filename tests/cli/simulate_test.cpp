#include <gmock/gmock.h>

#include "support/commands.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using test::sample;
using testing::HasSubstr;
using Simulate = test::Commands;

constexpr auto counting_model = R"(var x: 0..3
rule up { x += 1 }
rule reset when x > 0 { x = 0 }
)";

TEST_F(Simulate, NeverSaysVerified) {
  const json result = answer(3, {"simulate", sample("paxos.weft"), "--runs", "100", "--seed", "5"});
  EXPECT_EQ(result["verdict"], "incomplete");
  EXPECT_EQ(result["runs"], 100);
  EXPECT_EQ(result["seed"], 5);
  for (const json& property : result["properties"]) EXPECT_EQ(property["verdict"], "incomplete");
  EXPECT_THAT(result["assumptions"], testing::Contains("only a search can judge: can_choose"));
}

TEST_F(Simulate, DependsOnTheSeedAlone) {
  const auto outcome = [&](const char* seed, const char* threads, const char* engine) {
    json result = answer(1, {"simulate", sample("paxos.weft"), "--variant", "own_value", "-D", "ACCEPTORS=5", "--seed",
                             seed, "--threads", threads, "--engine", engine});
    for (const char* key : {"seconds", "engine", "seed"}) result.erase(key);
    return result;
  };
  const json first = outcome("1", "1", "interpret");
  EXPECT_EQ(outcome("1", "4", "native"), first);
  EXPECT_NE(outcome("2", "1", "interpret"), first);
}

TEST_F(Simulate, ShortensARunInASpaceTooLargeToSearch) {
  write("m.weft", R"(var noise: [0..59]bool
var height: 0..6
rule flip(i: 0..59) { noise[i] = not noise[i] }
rule climb { height += 1 }
invariant low: height < 6
)");
  const json result = answer(1, {"simulate", "m.weft", "--seed", "1", "--trace", "t.json"});
  EXPECT_EQ(result["violation"]["steps"], 6);
  EXPECT_GT(result["violation"]["steps_before_shortening"], 6);
  EXPECT_EQ(result["violation"]["shortest"], false);
  EXPECT_EQ(answer(1, {"replay", "m.weft", "t.json"})["reproduced"], true);
}

TEST_F(Simulate, KeepsToItsDepthAndSavesARunThatPasses) {
  write("m.weft", counting_model);
  EXPECT_EQ(answer(3, {"simulate", "m.weft", "--depth", "2", "--runs", "70", "--trace", "t.json"})["transitions"], 140);
  EXPECT_EQ(json::parse(read("t.json"))["states"].size(), 3);
  EXPECT_EQ(answer(0, {"replay", "m.weft", "t.json"})["trace"].size(), 3);
  EXPECT_EQ(answer(1, {"simulate", "m.weft", "--seed", "0"})["violation"]["kind"], "range");
}

TEST_F(Simulate, RunsUntilItsTimeLimit) {
  EXPECT_EQ(answer(3, {"simulate", sample("paxos.weft"), "--time-limit", "100ms"})["limit"], "time");
}

TEST_F(Simulate, RefusesReductions) {
  EXPECT_THAT(refusal({"simulate", sample("paxos.weft"), "--symmetry", "on"}), HasSubstr("without this reduction"));
  EXPECT_THAT(refusal({"simulate", sample("paxos.weft"), "--por", "on"}), HasSubstr("all successors"));
}

TEST_F(Simulate, StepsAndUndoesByHand) {
  write("m.weft", counting_model);
  const std::string screen = run(0, {"simulate", "m.weft", "-i"}, "u\r\n1\r\n1\r\n7\r\nu\r\ns\r\nq\r\n1\r\n").out;
  EXPECT_THAT(screen, HasSubstr("there is nothing to undo"));
  EXPECT_THAT(screen, HasSubstr("step 2: up   x = 2\n\n   1) up   x = 3\n   2) reset   x = 0\n"));
  EXPECT_THAT(screen, HasSubstr("there is no step 7"));
  EXPECT_THAT(screen, HasSubstr(">   x = 1\n"));
  EXPECT_THAT(screen, HasSubstr("1 step by hand"));
}

TEST_F(Simulate, AStepThatFailsCanBeChosenAndUndone) {
  write("m.weft", counting_model);
  const json failed = answer(1, {"simulate", "m.weft", "-i", "--trace", "t.json"}, "1\n1\n1\n2\n");
  EXPECT_EQ(failed["violation"]["steps"], 4);
  EXPECT_EQ(answer(1, {"replay", "m.weft", "t.json"})["trace"], failed["trace"]);
  EXPECT_EQ(answer(0, {"simulate", "m.weft", "-i"}, "1\n1\n1\n2\nu")["verdict"], "incomplete");
}

}  // namespace
}  // namespace weft::cli
