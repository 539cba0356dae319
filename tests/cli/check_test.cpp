// The binary, as a script would use it.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <regex>
#include <string>
#include <vector>

#include "support/process.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr auto counter = R"(const LIMIT: 3; STRICT: false;
var x: 0..LIMIT; seen: array [boolean] of multiset [1] of 0..1;
startstate "zero" x := 0; put "start\n" end;
ruleset by_one: 1..1 do rule "up" x < LIMIT ==> x := x + by_one; put x end end;
rule "reset" x = LIMIT ==> x := 0 end;
invariant "small" !STRICT | x < 2
)";

constexpr auto endless = R"(var bit: array [0..59] of boolean; startstate clear bit end;
ruleset i: 0..59 do rule bit[i] := !bit[i] end end)";

class CheckCommand : public testing::Test {
 protected:
  std::vector<std::string> command(const std::string& model, std::vector<std::string> options) const {
    options.insert(options.begin(), {"check", scratch_.write("model.m", model)});
    return options;
  }

  /// Standard output must be one JSON object.
  json answer(int exit_code, const std::string& model, std::vector<std::string> options = {}) const {
    options.emplace_back("--json");
    const test::Weft::Result result = test::run_weft(command(model, options));
    EXPECT_EQ(result.exit_code, exit_code) << result.out << result.err;
    return json::parse(result.out);
  }

 private:
  test::Scratch scratch_;
};

TEST_F(CheckCommand, Verifies) {
  json result = answer(0, counter, {"-D", "LIMIT=5", "--por", "off", "--engine", "native"});
  result.erase("seconds");
  EXPECT_EQ(result,
            json::parse(R"({"verdict": "verified", "states": 6, "transitions": 6, "depth": 5, "settings": ["LIMIT = 5"],
    "properties": [{"name": "small", "kind": "invariant", "verdict": "verified"},
                   {"name": "deadlock", "kind": "deadlock", "verdict": "verified"}],
    "assumptions": [], "warnings": [], "engine": "native"})"));
}

TEST_F(CheckCommand, GivesTheViolationAndItsTrace) {
  const json result = answer(1, counter, {"-DSTRICT=true"});
  EXPECT_EQ(result["violation"]["kind"], "invariant");
  EXPECT_EQ(result["violation"]["property"], "small");
  EXPECT_EQ(result["violation"]["steps"], 2);
  EXPECT_EQ(result["properties"][0]["verdict"], "violated");
  EXPECT_EQ(result["properties"][1]["verdict"], "incomplete");
  EXPECT_EQ(result["trace"][0]["rule"], "zero");
  EXPECT_EQ(result["trace"][2], json::parse(R"({"rule": "up", "arguments": {"by_one": 1}, "line": 4,
    "state": {"x": 2, "seen": {"false": [], "true": []}}})"));
}

TEST_F(CheckCommand, PutPrintsOnlyAlongTheTraceAndToStandardError) {
  EXPECT_EQ(test::run_weft(command(counter, {})).err, "");
  EXPECT_EQ(test::run_weft(command(counter, {"-D", "STRICT=true"})).err, "start\n12\n");
}

TEST_F(CheckCommand, ChecksForDeadlockUnlessToldNotTo) {
  EXPECT_EQ(answer(1, "var x: boolean; startstate end")["violation"]["kind"], "deadlock");
  EXPECT_THAT(answer(0, "var x: boolean; startstate end", {"--no-deadlock"})["assumptions"],
              testing::Contains("deadlock is not checked"));
}

TEST_F(CheckCommand, RejectsABadModelWithItsPlace) {
  const json error = answer(2, "var x: boolean;\ninvariant y")["errors"][0];
  EXPECT_THAT(error["file"].get<std::string>(), testing::EndsWith("model.m"));
  EXPECT_EQ(error["line"], 2);
  EXPECT_EQ(error["column"], 11);
  EXPECT_THAT(test::run_weft(command("var x: boolean;\ninvariant y", {})).err,
              HasSubstr("    2 | invariant y\n      |           ^\n"));
}

TEST_F(CheckCommand, RejectsBadOptionsInJsonToo) {
  const auto message = [&](const std::vector<std::string>& options) {
    return answer(2, counter, options)["errors"][0]["message"].get<std::string>();
  };
  EXPECT_THAT(message({"-D", "LIMT=2"}), HasSubstr("did you mean 'LIMIT'?"));
  EXPECT_THAT(message({"-D", "LIMIT=true"}), HasSubstr("expected a value of type integer"));
  EXPECT_THAT(message({"-D", "LIMIT"}), HasSubstr("NAME=VALUE"));
  EXPECT_THAT(message({"--max-memory", "8"}), HasSubstr("such as 512M"));
  EXPECT_THAT(message({"--time-limit", "soon"}), HasSubstr("such as 60s"));
  EXPECT_THAT(message({"--threads", "0"}), HasSubstr("--threads"));
  EXPECT_THAT(message({"--symmetry", "maybe"}), HasSubstr("--symmetry"));
  EXPECT_THAT(message({"--no-such-flag"}), HasSubstr("--no-such-flag"));
  EXPECT_THAT(test::run_weft({"check", "absent.m"}).err,
              HasSubstr("absent.m: error: cannot read the file: No such file"));
  EXPECT_THAT(test::run_weft({"check", "docs"}).err, HasSubstr("Is a directory"));
  EXPECT_EQ(test::run_weft({}).exit_code, 2);
}

TEST_F(CheckCommand, ReadsFilesAsEditorsSaveThem) {
  const auto replaced = [](const char* from, const char* to) {
    return std::regex_replace("-- caf\xe9\n" + std::string(counter), std::regex(from), to);
  };
  for (const std::string& text : {replaced("\n", "\r\n"), replaced("\n", "\r"), replaced(" ", "\u00a0"),
                                  "\xef\xbb\xbf" + replaced("\n", " \t\n")}) {
    const json result = answer(1, text, {"-D", "STRICT=true"});
    EXPECT_EQ(result["violation"]["line"], 7);
    EXPECT_EQ(result["states"], 3);
  }
  EXPECT_THAT(answer(2, std::string("\xff\xfev\0a\0r\0", 8))["errors"][0]["message"].get<std::string>(),
              HasSubstr("UTF-16"));
}

TEST_F(CheckCommand, NamesStayTextInJson) {
  EXPECT_EQ(answer(1, "var x: boolean; startstate end; invariant \"a\\\"\\\\ \xff\" false")["violation"]["property"],
            "a\"\\ \ufffd");
}

TEST_F(CheckCommand, StopsAtTheTimeLimit) {
  const json result = answer(3, endless, {"--time-limit", "300ms"});
  EXPECT_EQ(result["verdict"], "incomplete");
  EXPECT_EQ(result["limit"], "time");
}

TEST_F(CheckCommand, StopsAtTheTimeLimitInsideOneLongStep) {
  const std::string model =
      "var x: 0..9; startstate x := 0 end; rule for i := 0 to 1000000000000000 do x := (x + i) % 10 end end";
  EXPECT_EQ(answer(3, model, {"--time-limit", "100ms"})["limit"], "time");
}

TEST_F(CheckCommand, StaysWithinTheMemoryLimit) {
  const test::Weft::Result result =
      test::measure_weft(command(endless, {"--max-memory", "160M", "--threads", "2", "--json"}));
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_EQ(json::parse(result.out)["limit"], "memory");
  EXPECT_GT(json::parse(result.out)["states"], 3'000'000);
  EXPECT_LE(result.peak_bytes, std::size_t{160} << 20U);
}

TEST_F(CheckCommand, WithStuckAnIdleRuleIsNoDeadlock) {
  const std::string model = R"(const LAST: 3; var x: 0..3; startstate x := 0 end;
    ruleset to_x: 1..3 do rule x = 0 ==> x := to_x end end; rule "idle" x > 0 & x <= LAST ==> x := x end)";
  EXPECT_EQ(answer(1, model)["violation"]["kind"], "deadlock");
  for (const char* engine : {"--engine=native", "--engine=interpret"}) {
    EXPECT_EQ(answer(0, model, {"--stuck", engine})["transitions"], 6);
    EXPECT_EQ(answer(1, model, {"--stuck", engine, "-DLAST=2"})["trace"][1]["state"]["x"], 3);
  }
}

TEST_F(CheckCommand, AnswersWhenInterrupted) {
  const test::Weft weft(command(endless, {}));
  weft.interrupt();
  const test::Weft::Result result = weft.finish();
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_THAT(result.out,
              testing::AllOf(testing::StartsWith("incomplete"), HasSubstr("interrupted"), HasSubstr("transitions")));
}

}  // namespace
}  // namespace weft::cli
