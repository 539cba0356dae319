// Input past each stated limit, and loops that never end.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/commands.h"

namespace weft::cli {
namespace {

using testing::HasSubstr;

/// In `piece`, `{0}` counts from 0 and `{1}` from 1.
std::string times(int count, const std::string& piece) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(piece), i, i + 1);
  return text;
}

struct Case {
  std::string text;
  std::string message;
};

class Limits : public test::Commands {
 protected:
  /// The file is the command's last argument.
  void expect_refusals(const std::vector<std::string>& command, const std::vector<Case>& cases) const {
    for (const auto& [text, message] : cases) {
      SCOPED_TRACE(text.substr(0, 100));
      write(command.back(), text);
      EXPECT_THAT(refusal(command), HasSubstr(message));
    }
  }
};

TEST_F(Limits, OfAFilesSize) {
  std::filesystem::resize_file(write("large", ""), (std::size_t{64} << 20U) + 1);
  write("m.weft", "var on: bool");
  write("i.weft", "import \"large\"");
  write("a.s", "nop");
  for (const std::vector<std::string>& command :
       std::vector<std::vector<std::string>>{{"check", "large"},
                                             {"check", "i.weft"},
                                             {"replay", "m.weft", "large"},
                                             {"litmus", "large"},
                                             {"schedule", "large", "-m", "2"},
                                             {"pipeline", "large"},
                                             {"pipeline", "a.s", "--machine", "./large"},
                                             {"topology", "large"},
                                             {"topology", "ring:4", "--routing", "large"}}) {
    EXPECT_THAT(refusal(command), HasSubstr("limit of 64 MiB")) << command.front();
  }
}

/// A constant that recurses for ever, from within so many blocks.
std::string dive(int blocks) {
  return "const C = f(0)\nfn f(n: int) -> int { " + times(blocks, "if n >= 0 {{ ") + "return f(n + 1)" +
         times(blocks, " }}") + "\n0 }";
}

TEST_F(Limits, OfWeftModels) {
  const std::string too_deep = "deeper than the limit of 2000";
  expect_refusals(
      {"check", "m.weft"},
      {{"var a: [0..4000000000]bool", "limit of 512 KiB"},
       {"var a: [0..3000000]bool\nvar b: [0..3000000]bool", "limit of 512 KiB"},
       {"var a: [0..4000000][0..4000000]0..0", "limit of 4194304 parts"},
       {"type T0 = 0..0\n" + times(60, "struct T{1} {{ a: T{0}, b: T{0} }}\n") + "var a: T60", "4194304 parts"},
       {"rule r(i: 0..99999, j: 0..99999) {}", "limit of 16777216 rule instances"},
       {"rule r(s: (0..99999, 0..99999)) {}", "too many values"},
       {"invariant i: " + times(3000, "("), too_deep},
       {"invariant i: true" + times(3000, " or true"), too_deep},
       {"rule r " + times(3000, "{{ if true "), too_deep},
       {"var a: bool" + times(3000, "?"), too_deep},
       {times(600, "const C{0} = C{1}\n") + "const C600 = 1", "more than 500 deep"},
       {times(300, "fn f{0}() -> bool {{ f{1}() }}\n") + "fn f300() -> bool { true }", "more than 200 deep"},
       {"rule r {\n" + times(9, "var a{0}: [0..3999999]bool\n") + "}", "limit of 4 MiB"},
       {"rule r { choose a in 0..9223372036854775807 }", "limit of 16777216 values"},
       {dive(10), "deeper than 10000 calls"},
       {dive(400), "limit of 100 MiB of stack"},
       {"const C = count(i > 0 for i in 0..100000000000)", "limit of 16777216 calls and trips"}});
}

TEST_F(Limits, OfMurphiModels) {
  const std::string too_deep = "deeper than the limit of 2000";
  expect_refusals({"check", "m.m"},
                  {{"type T0: record end; " + times(60, "T{1}: record a, b: T{0} end; "), "limit of 4194304 parts"},
                   {"type T0: boolean; " + times(4001, "T{1}: record a: T{0} end; "), "deeper than the limit of 4000"},
                   {"invariant true" + times(3000, " | true"), too_deep},
                   {"rule " + times(3000, "if true then "), too_deep},
                   {"var a: " + times(3000, "array [0..0] of "), too_deep},
                   {"procedure p(); var a: array [0..99999] of boolean; begin p() end", "limit of 8 KiB"}});
}

TEST_F(Limits, OfTimeHoldWhileAModelIsRead) {
  write("m.weft", "const C = count(i > 0 for i in 0..100000000000)\nvar on: bool");
  const nlohmann::json result = answer(3, {"check", "m.weft", "--loop-limit", "1000000000000", "--time-limit", "10ms"});
  EXPECT_EQ(result["limit"], "time");
  EXPECT_EQ(result["states"], 0);
}

TEST_F(Limits, LeaveRoomForDeepModels) {
  constexpr int depth = 400;
  write("m.weft", "var on: bool\nrule r { " + times(depth, "if not on {{ ") + "on = true" + times(depth, " }}") +
                      " }\ninvariant i: " + times(depth, "(") + "true" + times(depth, ")"));
  write("m.m", "var on: boolean; startstate on := false end; rule " + times(depth, "if !on then ") + "on := true" +
                   times(depth, " end") + " end; invariant " + times(depth, "(") + "true" + times(depth, ")"));
  for (const char* model : {"m.weft", "m.m"}) EXPECT_EQ(answer(0, {"check", model, "--no-deadlock"})["states"], 2);
}

TEST_F(Limits, OfLitmusTests) {
  expect_refusals({"litmus", "t.litmus"},
                  {{"X86 t\n{}\n" + times(32, "P{0} | ") + "P32;\n", "32 threads"},
                   {"X86 t\n{" + times(65, "x{0}=0; ") + "}\nP0;\nNOP;\n", "64 locations"},
                   {"X86 t\n{}\nP0;\n" + times(49, "MOV [x],$1;\n"), "48 accesses"},
                   {"X86 t\n{}\nP0;\n" + times(2001, "MOV EAX,$1;\n"), "2000 operations"},
                   {"X86 t\n{}\nP0;\nNOP;\nexists " + times(300, "("), "200 deep"},
                   {"C t\n{}\nP0 (int* x) " + times(300, "{{"), "200 deep"},
                   {"C t\n{}\n" + times(2, "P{0} (int* x) {{" + times(33, "*x = 1;") + "}}\n"), "64 accesses"}});
}

TEST_F(Limits, OfGraphs) {
  expect_refusals({"schedule", "-m", "2", "g"}, {{"digraph " + times(200, "{{"), "limit of 100"},
                                                 {"digraph { a [Weight=1000000001] }", "more than 1000000000"},
                                                 {"100001\n0 0 0\n" + times(100'001, "{1} 1 1 0\n") + "100002 0 1 1",
                                                  "more tasks than the limit of 100000"}});
  expect_refusals({"topology", "g.dot"}, {{"graph {" + times(4096, "{0} -- {1};") + "}", "limit of 4096 nodes"}});
}

TEST_F(Limits, OfAssemblyAndMachines) {
  expect_refusals({"pipeline", "a.s"}, {{times(100'001, "nop\n"), "100000 instructions"}});
  expect_refusals({"pipeline", "--optimize", "a.s"}, {{times(1001, "add $2, $3, $4\n"), "limit for optimizing"}});
  expect_refusals({"pipeline", "a.s", "--machine", "./a.machine"},
                  {{"stages" + times(33, " S{0}"), "32 stages"}, {"stages EX\nclass other 201 1", "from 1 to 200"}});
}

TEST_F(Limits, OfTraces) {
  expect_refusals({"cache", "trace"}, {{"# " + times(300'000, "x"), "limit of 256 KiB"}, {"0 R 10 65537\n", "65536"}});
  write("m.weft", "var on: bool");
  expect_refusals({"replay", "m.weft", "t.itf.json"}, {{times(20'000, "["), "limit of 10000"}});
}

/// The parameter is the engine.
class EndlessLoops : public test::Commands, public testing::WithParamInterface<const char*> {
 protected:
  std::vector<std::string> command(const std::string& file, const std::string& text) const {
    return {"check", write(file, text), "--engine", GetParam(), "--loop-limit", "5000"};
  }

  void expect_failures(const std::string& file, const std::string& prelude, const std::vector<Case>& cases) const {
    for (const auto& [text, message] : cases) {
      const nlohmann::json violation = answer(1, command(file, prelude + text))["violation"];
      EXPECT_EQ(violation["kind"], "other") << text;
      EXPECT_THAT(violation["message"].get<std::string>(), HasSubstr(message)) << text;
    }
  }
};

constexpr auto cycles = "the loop never ends";
constexpr auto runs_on = "has not ended after 5000 trips";

TEST_P(EndlessLoops, FailInMurphi) {
  expect_failures("m.m",
                  "var x: 0..9999; function spin(): boolean; begin while true do end end;"
                  "function dive(): boolean; begin return dive() end; startstate x := 0 end;",
                  {{"rule while true do x := (x + 1) % 7 end end", cycles},
                   {"rule while true do x := (x + 1) % 9999 end end", runs_on},
                   {"rule spin() ==> x := 1 end", cycles},
                   {"invariant spin()", cycles},
                   {"startstate x := 0; while x = 0 do end end", cycles},
                   {"rule dive() ==> x := 1 end", "deeper than 10000 calls"}});
}

constexpr auto weft_prelude = "var x: 0..1\nfn spin() -> bool { var n = 0; while n >= 0 { n += 1 }; true }\n";

TEST_P(EndlessLoops, FailInWeft) {
  expect_failures("m.weft", weft_prelude,
                  {{"rule r { loop { x = 1 - x } }", cycles},
                   {"rule r when spin() { x = 1 }", runs_on},
                   {"invariant i: spin()", runs_on},
                   {"init { loop {} }", cycles},
                   {"thread T { var n = 0; loop { n = 1 - n } }", cycles},
                   {"rule r { while x == 0 { choose c in 0..1; x = c } }", "has not ended after 1000 trips"}});
}

TEST_P(EndlessLoops, AreRefusedWhereNoTraceCanShowThem) {
  for (const auto& [text, message] :
       std::vector<Case>{{"const C = spin()", runs_on},
                         {"fn dive() -> bool { dive() }\nconst C = dive()", "deeper than 10000 calls"},
                         {"rule r { loop { choose c in 0..1; x = c } }", "limit of 1000 ways to choose"}}) {
    EXPECT_THAT(refusal(command("m.weft", weft_prelude + text)), HasSubstr(message));
  }
}

/// Each trip differs from the others in one place only.
TEST_P(EndlessLoops, AreNotSeenInLongOnesThatEnd) {
  const std::string model = R"(
    var x: 0..999;
    procedure count(var n: 0..999); begin while n < 999 do n := n + 1 end end;
    startstate var own: 0..999; begin
      x := 0; count(x);
      own := 0; count(own);
      while own > 0 do own := own - 1 end
    end;
    rule x := 0; count(x); x := 1 end;
    rule x := 2 end)";
  EXPECT_EQ(answer(0, command("m.m", model))["states"], 3);
}

INSTANTIATE_TEST_SUITE_P(Engine, EndlessLoops, testing::Values("interpret", "native"));

}  // namespace
}  // namespace weft::cli
