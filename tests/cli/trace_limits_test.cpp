// A violation that was found is in the answer, whatever becomes of its trace.

#include <gmock/gmock.h>

#include <chrono>
#include <string>
#include <vector>

#include "support/commands.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr auto fill = R"(param N = 1000
var a: [0..<N]0..1
var k: 0..N
rule put when k < N { a[k] = 1; k += 1 }
invariant not_full: k < N
)";

/// The search is quick, since it is compiled. The interpreter, which replays, needs far longer.
constexpr auto slow_to_replay = R"(var x: 0..600;
function slow(i: 0..1999): boolean; var s: 0..9;
begin s := 0; for k: 0..299 do s := (s + k + i + x) % 10; end; return s + i = 5000; end;
startstate x := 0; end;
rule "up" x < 600 & !exists i: 0..1999 do slow(i) end ==> x := x + 1; end;
invariant "small" x < 500;
)";

class TraceLimits : public test::Commands {
 protected:
  static void expect_no_trace(const json& result, const std::string& property, const std::string& limit) {
    EXPECT_EQ(result["verdict"], "violated");
    EXPECT_EQ(result["violation"]["property"], property);
    EXPECT_EQ(result["violation"]["no_trace"], limit);
    EXPECT_EQ(result["limit"], limit);
    EXPECT_EQ(result["trace"], json::array());
  }
};

TEST_F(TraceLimits, EveryOutputOfAWideTraceKeepsTheMemoryLimit) {
  const test::Scratch folder;
  const std::string model = write("fill.weft", fill);
  const std::vector<std::vector<std::string>> commands{
      {"check", model, "--json", "--report", folder.path("t.html"), "--trace", folder.path("t.svg")},
      {"check", model, "--trace", folder.path("t.itf.json"), "--trace", folder.path("t.log")},
      {"simulate", model, "--runs", "1", "--json"}};
  for (std::vector<std::string> command : commands) {
    command.insert(command.end(), {"--max-memory", "100M"});
    const test::Weft::Result result = test::measure_weft(command);
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_EQ(result.err, "");
    EXPECT_THAT(result.out, testing::AnyOf(HasSubstr("\"k\":1000}"), HasSubstr("a[999] = 1, k = 1000")));
    EXPECT_LT(result.peak_bytes, 120U << 20U);
  }
  EXPECT_THAT(test::read_file(folder.path("t.html")), HasSubstr("a[999] = 1"));
}

TEST_F(TraceLimits, ATraceThatOutgrowsTheMemoryLimitIsLeftOut) {
  const std::string model = write("fill.weft", fill);
  const test::Weft::Result wide = test::measure_weft({"check", model, "-DN=5000", "--max-memory", "100M", "--json"});
  expect_no_trace(json::parse(wide.out), "not_full", "memory");
  EXPECT_EQ(json::parse(wide.out)["violation"]["steps"], 5000);
  EXPECT_LT(wide.peak_bytes, 130U << 20U);
}

TEST_F(TraceLimits, AMemoryLimitOnAddressesLeavesTheVerdict) {
  const test::Weft weft({"check", write("fill.weft", fill), "--threads", "2"}, WEFT_ROOT, "",
                        {"prlimit", "--as=838860800"});
  EXPECT_THAT(weft.finish().out, testing::AllOf(testing::StartsWith("violated  not_full"), HasSubstr("k = 1000")));
}

TEST_F(TraceLimits, TheTimeLimitEndsTheRebuilding) {
  write("late.m", slow_to_replay);
  const json result = answer(1, {"check", "late.m", "--engine", "native", "--time-limit", "8s", "--trace", "t.svg"});
  expect_no_trace(result, "small", "time");
  EXPECT_EQ(result["violation"]["steps"], 500);
  EXPECT_LT(result["seconds"], 11);
}

TEST_F(TraceLimits, TheTimeLimitEndsTheWriting) {
  write("fill.weft", fill);
  const auto start = std::chrono::steady_clock::now();
  const std::string text = run(1, {"check", "fill.weft", "-DN=12000", "--time-limit", "4s"}).out;
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(8));
  EXPECT_THAT(text, testing::AllOf(testing::StartsWith("violated  not_full"),
                                   HasSubstr("no trace: the time limit came before it was ready")));
}

TEST_F(TraceLimits, AStepThatNeverEndsDoesNotHideAViolation) {
  write("m.m", R"(var x: 0..2;
    startstate x := 0 end;
    rule x = 0 ==> x := 1 end;
    rule x = 1 ==> for i: 0..4000000000000 do x := (x + i) % 3 end end;
    invariant "low" x = 0; invariant "other" true)");
  expect_no_trace(answer(1, {"check", "m.m", "--all", "--engine", "interpret", "--time-limit", "1s"}), "low", "time");
}

TEST_F(TraceLimits, AResumedSearchForTheShortestTraceRemembersTheViolation) {
  write(
      "m.weft",
      "var n: [0..11]0..6\nrule count(i: 0..11) when n[i] < 6 { n[i] += 1 }\ninvariant low: n[10] < 6 or n[11] < 6\n");
  const auto within = [&](const std::string& memory) {
    return answer(1,
                  {"check", "m.weft", "--no-deadlock", "--por", "on", "--checkpoint", "saved", "--max-memory", memory});
  };
  EXPECT_GT(within("8M")["storage"]["saved"], 10'000);
  expect_no_trace(within("8M"), "low", "memory");
  // This one does not get through the checkpoint.
  expect_no_trace(within("1M"), "low", "memory");
}

}  // namespace
}  // namespace weft::cli
