#include <gmock/gmock.h>

#include "support/commands.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using Statistics = test::Commands;

TEST_F(Statistics, AreExactForASmallSearch) {
  write("m.weft", R"(var dial: [0..1]0..2
var lamp: bool
var echo: bool
rule turn(i: 0..1) { dial[i] = (dial[i] + 1) % 3 }
rule press { lamp = not lamp; echo = lamp }
rule idle {}
)");
  const json stats = answer(0, {"check", "m.weft", "--stats"})["stats"];
  const auto column = [&](const char* table, const char* key) {
    json values;
    for (const json& row : stats[table]) values.push_back(row[key]);
    return values;
  };
  EXPECT_EQ(column("variables", "name"), json({"dial[*]", "lamp", "echo"}));
  EXPECT_EQ(column("variables", "values"), json({3, 2, 2}));
  EXPECT_EQ(column("variables", "factor"), json({9.0, 1.0, 1.0}));
  EXPECT_EQ(column("variables", "growing"), json({false, false, false}));
  EXPECT_EQ(column("rules", "steps"), json({36, 18, 0}));
  EXPECT_EQ(stats["levels"], json({1, 3, 5, 5, 3, 1}));
}

TEST_F(Statistics, NameTheVariableAndTheRuleThatKeepASearchFromEnding) {
  write("m.weft", R"(node Site[me: 0..1] {
  var busy: bool
  var clock: 0..1000000000
  rule toggle { busy = not busy }
  rule tick when busy { clock += 1 }
}
)");
  const std::string text = run(3, {"check", "m.weft", "--stats", "--max-memory", "16M", "--threads", "1"}).out;
  EXPECT_THAT(text, testing::ContainsRegex(
                        "\n\n  growing  Site....clock still takes new values, such as [0-9]+, through Site.tick\n\n"));
  EXPECT_THAT(refusal({"check", "m.weft", "--stats", "--por", "on"}), testing::HasSubstr("all successors"));
}

}  // namespace
}  // namespace weft::cli
