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
  const auto answer = [](const std::string& compress) {
    json result = json::parse(test::run_weft({"check", "ricart_agrawala", "--variant=two_rounds", "-DROUNDS=3", "--all",
                                              "--json", "--max-memory=8M", "--compress", compress})
                                  .out);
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
