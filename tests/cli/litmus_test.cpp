#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <regex>

#include "support/process.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using test::run_weft;
using testing::HasSubstr;

constexpr const char* store_buffering = "examples/litmus/SB.litmus";

TEST(LitmusCommand, AnswersInJsonWithTheModelOfEachFilesArchitecture) {
  const json results = json::parse(run_weft({"litmus", "examples/litmus", "--json", "--fences"}).out)["results"];
  std::vector<std::string> answers;
  for (const json& each : results) {
    std::string answer = fmt::format("{} {} {}", each["name"].get<std::string>(), each["model"].get<std::string>(),
                                     each["observation"].get<std::string>());
    for (const json& change : each["fences"]["changes"]) answer += " " + change["with"].get<std::string>();
    answers.push_back(answer + (each["undefined"] == true ? " racy" : ""));
  }
  EXPECT_THAT(answers, testing::ElementsAre("MP armv8 Sometimes STLR LDAPR", "SB tso Sometimes MFENCE MFENCE",
                                            "publish rc11 Sometimes memory_order_release memory_order_acquire racy"));
  EXPECT_EQ(results[1]["states"][0], json({{"0:EAX", 0}, {"1:EAX", 0}}));
}

TEST(LitmusCommand, PrintsWhatItsPageShows) {
  const std::string out = run_weft({"litmus", store_buffering, "--fences"}).out;
  EXPECT_THAT(out, HasSubstr("while its buffer holds"));
  EXPECT_THAT(test::read_file(WEFT_ROOT "/docs/litmus.md"), HasSubstr(out.substr(0, out.rfind(" explored"))));
}

TEST(LitmusCommand, PrintsHerdsFormat) {
  const std::string out = run_weft({"litmus", store_buffering, "--model", "sc", "--herd"}).out;
  EXPECT_EQ(out.substr(0, out.find("Time SB ")),
            "Test SB Allowed\nStates 3\n0:EAX=0; 1:EAX=1;\n0:EAX=1; 1:EAX=0;\n0:EAX=1; 1:EAX=1;\nNo\nWitnesses\n"
            "Positive: 0 Negative: 3\nCondition exists (0:EAX=0 /\\ 1:EAX=0)\nObservation SB Never 0 3\n");
}

TEST(LitmusCommand, WarnsOfANameThatOnlyTheConditionHas) {
  const test::Scratch folder;
  const std::string file = folder.write(
      "slip.litmus", "X86 slip\n{ y=0; }\nP0;\nMOV EAX,[x];\nexists (0:EAX=0 /\\ y=0 /\\ 0:EBX=1 /\\ z=1)\n");
  const json warnings = json::parse(run_weft({"litmus", file, "--json"}).out)["results"][0]["warnings"];
  ASSERT_EQ(warnings.size(), 2);
  EXPECT_THAT(warnings[0]["message"], HasSubstr("'0:EBX' is in neither"));
  EXPECT_THAT(run_weft({"litmus", file}).err, HasSubstr("slip.litmus:5:38: warning: 'z'"));
}

TEST(LitmusCommand, KeepsTheOtherAnswersWhenAFileIsRefused) {
  const test::Weft::Result result = run_weft({"litmus", "examples/litmus", "--model", "armv8", "--json"});
  const json answer = json::parse(result.out);
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_EQ(answer["verdict"], "rejected");
  EXPECT_EQ(answer["errors"].size(), 2);
  EXPECT_EQ(answer["results"].size(), 1);
}

TEST(LitmusCommand, ReadsAFileAsWindowsSavesIt) {
  const test::Scratch folder;
  const std::string text = test::read_file(WEFT_ROOT "/examples/litmus/publish.litmus");
  const auto states = [&](const std::string& content) {
    return json::parse(run_weft({"litmus", folder.write("t.litmus", content), "--json"}).out).at("results")[0];
  };
  EXPECT_EQ(states("\xef\xbb\xbf" + std::regex_replace(text, std::regex("\n"), "\r\n")), states(text));
}

TEST(LitmusCommand, GivesNoStatesWhenMemoryRunsOut) {
  const test::Scratch folder;
  std::string text = "X86 T\n{}\nP0|P1|P2|P3|P4;\n";
  for (int row = 0; row < 4; ++row) text += "INC [x]|INC [x]|INC [x]|INC [x]|INC [x];\n";
  const test::Weft::Result result =
      run_weft({"litmus", folder.write("t.litmus", text), "--max-memory", "1M", "--json"});
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_EQ(json::parse(result.out)["limit"], "memory");
  EXPECT_EQ(json::parse(result.out)["results"].size(), 0);
}

TEST(LitmusCommand, WritesAPageThatKeepsTextAsTextAndSparesItsInput) {
  const test::Scratch folder;
  const std::string text = "X86 </script><b>\n{}\nP0;\nMOV [x],$1;\nexists x=1";
  const std::string input = folder.write("t.litmus", text);
  EXPECT_EQ(run_weft({"litmus", input, "--report", folder.path("t.html")}).exit_code, 0);
  EXPECT_THAT(test::read_file(folder.path("t.html")),
              testing::AllOf(HasSubstr("writes x = 1"), testing::Not(HasSubstr("<b>"))));
  EXPECT_EQ(run_weft({"litmus", input, "--report", input}).exit_code, 2);
  EXPECT_EQ(test::read_file(input), text);
}

}  // namespace
}  // namespace weft::cli
