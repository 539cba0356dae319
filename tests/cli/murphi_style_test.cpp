#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "support/commands.h"

namespace weft::cli {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* cycle = R"(ruleset i: 1..1 do rule "up" begin x := (x + i) % 4; end; end;)";

class MurphiStyle : public test::Commands {
 protected:
  std::string check(int exit_code, const std::string& rules,
                    std::vector<std::string> options = {"--style", "murphi"}) const {
    write("m.m", "var x: 0..3; y: 0..3; a: array [0..1] of boolean;\nstartstate x := 0; a[0] := true; end;\n" + rules);
    options.insert(options.begin(), {"check", "m.m"});
    return run(exit_code, options).out;
  }

  static std::string too_far() { return std::string(cycle) + R"(invariant "small" x < 2;)"; }
};

TEST_F(MurphiStyle, SaysThatThereIsNoErrorOnlyAfterAWholeSearch) {
  EXPECT_THAT(check(0, cycle),
              HasSubstr("Status:\n\n\tNo error found.\n\nState Space Explored:\n\n\t4 states, 4 rules fired in "));
  write("long.m", "var n: 0..1000000000000; startstate n := 0; end; rule n := n + 1; end;");
  EXPECT_THAT(run(3, {"check", "long.m", "--style", "murphi", "--time-limit", "10ms"}).out,
              AllOf(HasSubstr("\tSearch incomplete.\n"), HasSubstr("time limit"), Not(HasSubstr("found"))));
}

TEST_F(MurphiStyle, WritesCountsWithoutCommas) {
  write("ring.m", "var n: 0..1999; startstate n := 0; end; rule n := (n + 1) % 2000; end;");
  EXPECT_THAT(run(0, {"check", "ring.m", "--style", "murphi"}).out, HasSubstr("\t2000 states, 2000 rules fired"));
}

TEST_F(MurphiStyle, WordsEachErrorAsBothToolsDo) {
  const std::vector<std::vector<std::string>> cases{
      {too_far(), "\tinvariant \"small\" failed\n", "\tInvariant \"small\" failed.\n"},
      {"rule x < 2 ==> x := x + 1; end;", "\tdeadlock\n", "\tDeadlocked state found.\n"},
      {R"(rule assert x > 0 "big"; end;)", "\tAssertion failed: m.m:3: big\n", "\tAssertion failed: big\n"},
      {R"(rule error "boom"; end;)", "\tboom\n", "\tError: boom\n"},
      {"rule x := x + 1; end;", "\tm.m:3: write of out-of-range value", "4 is outside 0..3"},
      {"rule x := y + 1; end;", "\tm.m:3: read of undefined value", "y is read"},
      {"rule x := x + 1; a[x] := true; end;", "\tm.m:3: index out of range", "the index 2"},
      {std::string(cycle) + R"(cover "far" x > 3;)", "\tcover \"far\" not hit\n", "4 states"},
      {std::string(cycle) + R"(liveness "far" x > 3;)", "\tliveness property \"far\" violated:\n", "4 states"}};
  for (const auto& each : cases) {
    EXPECT_THAT(check(1, each[0]), AllOf(HasSubstr(each[1]), HasSubstr(each[2]), HasSubstr("\t1 error(s) found.\n"),
                                         Not(HasSubstr("No error"))));
  }
}

TEST_F(MurphiStyle, CountsEachFailedPropertyWithAll) {
  EXPECT_THAT(check(1, too_far() + R"(invariant "less" x < 3;)", {"--style", "murphi", "--all"}),
              AllOf(HasSubstr("\"small\" failed"), HasSubstr("\"less\" failed"), HasSubstr("\t2 error(s) found.\n")));
}

TEST_F(MurphiStyle, ShowsChangesOrWholeStatesOrNoTrace) {
  const auto shown = [&](const std::string& style, const std::string& view) {
    return check(1, too_far(), {"--style", style, "--show-trace", view});
  };
  EXPECT_THAT(shown("murphi", "diff"),
              HasSubstr("Rule \"up\", i: 1 fired.\nx:2\n----------\n\nEnd of the error trace."));
  EXPECT_THAT(shown("murphi", "full"), HasSubstr("fired.\nx:2\ny:Undefined\na[0]:true\na[1]:Undefined\n----------"));
  EXPECT_THAT(shown("murphi", "off"), AllOf(Not(HasSubstr("fired.")), HasSubstr("invariant \"small\" failed")));
  EXPECT_THAT(shown("weft", "diff"), HasSubstr("up(i: 1)     x = 2\n"));
  EXPECT_THAT(shown("weft", "full"), HasSubstr("x = 2, y = undefined, a[0] = true, a[1] = undefined\n"));
  EXPECT_THAT(shown("weft", "off"), AllOf(Not(HasSubstr("up(i: 1)")), HasSubstr("x is 2, not < 2")));
}

TEST_F(MurphiStyle, IsRefusedWithJson) {
  EXPECT_THAT(refusal({"check", "peterson", "--style", "murphi"}), HasSubstr("--json"));
  EXPECT_THAT(refusal({"check", "peterson", "--show-trace", "off"}), HasSubstr("--json"));
}

}  // namespace
}  // namespace weft::cli
