#include <gmock/gmock.h>

#include <filesystem>

#include "support/crashing.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using test::german;
using testing::HasSubstr;

TEST(Spill, GoesOnAtTheMemoryLimitAndLeavesNothingBehind) {
  const test::Scratch scratch;
  const json answer =
      test::expect_all_of_german(test::run_weft(german({"--max-memory=4M", "--spill", scratch.path("new/folder")})));
  EXPECT_EQ(answer["storage"]["spilled"], true);
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path("new/folder")));
}

TEST(Spill, TakesAReducedSearchPastTheMemoryLimitWithAllSteps) {
  const test::Scratch scratch;
  const std::string model = scratch.write("model.weft", R"(
    var n: [0..9]0..3
    var at: 0..1048574
    rule count(i: 0..9) when n[i] < 3 { n[i] += 1 }
    rule descend(k: 1..2) when 2 * at + k <= 1048574 { at = 2 * at + k }
    final at_a_leaf: at >= 524287)");
  const json answer =
      json::parse(test::run_weft({"check", model, "--max-memory=16M", "--spill", scratch.path(""), "--json"}).out);
  EXPECT_EQ(answer["verdict"], "verified");
  EXPECT_EQ(answer["states"], 30 + 1'048'575);
  EXPECT_THAT(answer["assumptions"], testing::Contains("partial-order reduction, for a first part of the search"));
}

TEST(Spill, AndCompressionAndCheckpointsStayWithinTheMemoryLimit) {
  const test::Scratch scratch;
  const test::Weft::Result result =
      test::measure_weft({"check", "bench/german.m", "--symmetry=off", "--max-depth=24", "--max-memory=130M",
                          "--threads=2", "--spill", scratch.path(""), "--checkpoint", scratch.path(""), "--json"});
  const json storage = json::parse(result.out)["storage"];
  EXPECT_TRUE(storage.value("compressed", false) && storage.value("spilled", false)) << result.out;
  EXPECT_LE(result.peak_bytes, std::size_t{130} << 20U);
}

TEST(Spill, IsWhatASearchWithoutItSuggests) {
  const test::Weft::Result result = test::run_weft({"check", "bench/german.m", "--symmetry=off", "--max-memory=4M"});
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_THAT(result.out, testing::AllOf(HasSubstr("memory ran out"), HasSubstr("--spill DIR")));
}

TEST(Spill, OnAFullDiskIsIncomplete) {
  const test::Scratch scratch;
  const auto arguments = german({"--max-memory=4M", "--spill", scratch.path("")});
  const test::Weft::Result result = test::Weft(arguments, WEFT_ROOT, "", {"prlimit", "--fsize=100000"}).finish();
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_EQ(json::parse(result.out)["limit"], "disk");
  EXPECT_THAT(json::parse(result.out)["storage"]["troubles"][0], HasSubstr("File too large"));
}

TEST(Spill, IsRefusedBeforeTheSearchIfItCouldNotWork) {
  const test::Scratch scratch;
  EXPECT_THAT(test::run_weft(german({"--spill", scratch.write("file", "")})).out, HasSubstr("cannot make the folder"));
  EXPECT_THAT(test::run_weft(german({"--spill", ""})).out, HasSubstr("name is empty"));
  EXPECT_THAT(test::run_weft({"check", "dining_philosophers", "--spill", scratch.path("")}).err,
              HasSubstr("cannot be checked with --spill"));
}

TEST(Compression, SavesASearchAtTheMemoryLimit) {
  EXPECT_EQ(test::run_weft(german({"--max-memory=36M", "--compress=off"})).exit_code, 3);
  EXPECT_EQ(test::expect_all_of_german(test::run_weft(german({"--max-memory=36M"})))["storage"]["compressed"], true);
}

TEST(Compression, LeavesLivenessAsItIs) {
  const test::Scratch scratch;
  const std::string model = scratch.write("model.weft", R"(
    var n: [0..4]0..4611686018427387904
    rule turn(i: 0..4) when i < 4 or n[i] < 4 { n[i] = (n[i] + 1) % 5 }
    liveness comes_round: eventually n[0] == 4
    liveness meets: eventually n[1] == 4 and n[2] == 4
    possible back: n[4] == 0)");
  const auto answer = [&](const std::string& compress) {
    json result =
        json::parse(test::run_weft({"check", model, "--all", "--json", "--max-memory=2M", "--compress", compress}).out);
    EXPECT_EQ(result.contains("storage"), compress == "on");
    for (const char* key : {"storage", "seconds", "engine"}) result.erase(key);
    return result;
  };
  EXPECT_EQ(answer("on"), answer("off"));
}

TEST(MaxDepth, FindsWhatLiesWithinItAndNeverVerifiesWhatDoesNot) {
  const test::Scratch scratch;
  const std::string model =
      scratch.write("model.weft", "var n: 0..9\nrule up when n < 9 { n += 1 }\ninvariant low: n < 5\n");
  const json near = json::parse(test::run_weft({"check", model, "--max-depth=4", "--json"}).out);
  EXPECT_EQ(near["verdict"], "incomplete");
  EXPECT_EQ(near["limit"], "depth");
  EXPECT_EQ(near["states"], 5);
  EXPECT_EQ(test::run_weft({"check", model, "--max-depth=5"}).exit_code, 1);
  EXPECT_THAT(test::run_weft({"check", model, "--max-depth=5", "--por=on"}).err, HasSubstr("does not go with"));
}

}  // namespace
}  // namespace weft::cli
