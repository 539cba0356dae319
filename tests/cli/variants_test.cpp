// The commands and options that deal in variants, properties and parameters.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <string>
#include <vector>

#include "support/process.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr auto counter_model = R"(param TOP = 2
var x: 0..9
rule up when x < TOP { x += 1 }
rule reset when x == TOP { x = 0 }
rule unused when x == 9 { x = 0 }
invariant below_four: x < 4
invariant below_six: x < 6
variant high {
  TOP = 6
  expect violated below_four, below_six
}
)";

class Variants : public testing::Test {
 protected:
  test::Weft::Result run(std::vector<std::string> arguments, const std::string& model = counter_model) const {
    arguments.push_back(scratch_.write("counter.weft", model));
    return test::run_weft(arguments);
  }

  json check(int exit_code, std::vector<std::string> options) const {
    options.insert(options.begin(), {"check", "--json"});
    const test::Weft::Result result = run(options);
    EXPECT_EQ(result.exit_code, exit_code) << result.out;
    return json::parse(result.out);
  }

 private:
  test::Scratch scratch_;
};

TEST_F(Variants, ADefinitionOverridesTheVariant) {
  EXPECT_EQ(check(1, {"--variant", "high"})["violation"]["property"], "below_four");
  EXPECT_EQ(check(0, {"--variant", "high", "-D", "TOP=3"})["states"], 4);
}

TEST_F(Variants, OnePropertyCanBePicked) {
  EXPECT_EQ(check(1, {"--variant", "high", "--property", "below_six"})["violation"]["steps"], 6);
}

TEST_F(Variants, MisspeltNamesAreRefused) {
  EXPECT_THAT(check(2, {"--variant", "hihg"}).dump(), HasSubstr("high"));
  EXPECT_THAT(check(2, {"--property", "below_sex"}).dump(), HasSubstr("below_six"));
}

TEST_F(Variants, AllGivesEachPropertyItsVerdict) {
  json verdicts;
  const json answer = check(1, {"--all", "-D", "TOP=5"});
  for (const json& each : answer["properties"]) verdicts[each["name"].get<std::string>()] = each["verdict"];
  EXPECT_EQ(verdicts["below_four"], "violated");
  EXPECT_EQ(verdicts["below_six"], "verified");
}

TEST_F(Variants, ASweepStopsAtTheFirstViolation) {
  const json answer = check(1, {"-D", "TOP=2..8"});
  EXPECT_EQ(answer["sweep"].size(), 3);
  EXPECT_EQ(answer["violation"]["steps"], 4);
}

TEST_F(Variants, ARuleThatNeverFiredIsReported) {
  EXPECT_THAT(check(0, {})["never_fired"].dump(), HasSubstr("unused"));
}

TEST_F(Variants, TestFailsOnAnyUnmetExpectation) {
  EXPECT_EQ(run({"test"}).exit_code, 0);
  for (const std::string wrong : {"TOP = 4; expect verified", "TOP = 4; expect violated below_four, below_six",
                                  "TOP = 6; expect violated below_four; expect holds below_six"}) {
    EXPECT_EQ(run({"test"}, counter_model + ("variant wrong { " + wrong + " }")).exit_code, 1) << wrong;
  }
  EXPECT_EQ(run({"test"}, "rule {").exit_code, 2);
}

TEST_F(Variants, AMisspeltExpectationIsPointedAt) {
  const test::Weft::Result result = run({"test"}, std::string("expect violated below_sex\n") + counter_model);
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.out, testing::AllOf(HasSubstr("counter.weft:1:17: "), HasSubstr("^~~~~~~~~")));
}

TEST_F(Variants, CompareHasARowForEach) {
  EXPECT_THAT(run({"compare"}).out,
              testing::ContainsRegex("default +holds +holds[^\n]*\nhigh +fails in 4 steps +fails in 6"));
}

TEST(Library, IsListedAndFoundByName) {
  EXPECT_THAT(test::run_weft({"list"}).out, testing::AllOf(HasSubstr("ricart_agrawala"), HasSubstr("no_tie_break")));
  const test::Weft::Result result =
      test::run_weft({"check", "ricart_agrawala", "--variant", "no_tie_break", "-D", "SITES=2"});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.out, HasSubstr("Site[0]  on Request(1) from Site[1]"));
}

}  // namespace
}  // namespace weft::cli
