#include "reports/check/text.h"

#include <gmock/gmock.h>

#include "reports/format/diagnostic_text.h"
#include "support/checking.h"

namespace weft::reports {
namespace {

using testing::HasSubstr;

std::string text_of(const std::string& model) {
  return to_text({.model = "model.m", .verdict = test::check(*test::read_murphi(model), {.deadlock = true})}, {});
}

TEST(Text, ATraceShowsWhatEachStepChangedUnderOneSetOfNames) {
  EXPECT_EQ(text_of(R"(type Node: scalarset(3);
    var laps: array [Node] of 0..2; last: Node; sent: multiset [3] of record by_node: Node end;
    startstate clear laps end;
    ruleset n: Node do rule "lap" laps[n] < 2 ==> var m: record by_node: Node end; begin
      laps[n] := laps[n] + 1; last := n; m.by_node := n; multisetadd(m, sent) end end;
    invariant "close" forall a: Node do forall b: Node do a != b -> laps[a] - laps[b] < 2 end end)"),
            R"(violated  close                            model.m:6
  shortest trace, 2 steps
  symmetry reduction over Node

  0  startstate       laps[*] = 0
  1  lap(n: Node_1)   laps[Node_1] = 1, last = Node_1, sent += {by_node: Node_1}
  2  lap(n: Node_1)   laps[Node_1] = 2, sent += {by_node: Node_1}

  a != b -> laps[a] - laps[b] < 2 is false for a = Node_1, b = Node_2
  where laps[Node_1] = 2, laps[Node_2] = 0

4 states, 6 transitions, 0.00 s
)");
}

TEST(Text, AFailingStepEndsTheTrace) {
  EXPECT_THAT(text_of("var x: 0..1; startstate x := 1 end;\nrule \"up\" x := x + 1 end"),
              HasSubstr("  0  startstate   x = 1\n  1  up           fails\n\n  2 is outside 0..1, the range of x\n"));
}

TEST(Text, AFailingGuardIsNamed) {
  EXPECT_THAT(text_of("var u: boolean; startstate end; ruleset i: 1..2 do rule \"go\" u ==> end end"),
              HasSubstr("in the guard of go(i: 1)"));
}

TEST(Text, AModelCannotSendControlCodesToTheTerminal) {
  const std::string text = text_of("var x: boolean; startstate \"\x1b[2J{}\" x := true end; invariant \"a\nb\" !x");
  EXPECT_THAT(text, HasSubstr("\\x1b[2J{}"));
  EXPECT_THAT(text, HasSubstr("violated  a\\nb"));
}

TEST(Text, ACaretLinesUpAfterTabsAndWideEncodings) {
  const Source source("a.m", "first\r\n\té := wrong;\r\n");
  EXPECT_EQ(to_text(Diagnostic::at({&source, 14, 19}, "no"), Severity::Error, {}),
            "a.m:2:7: error: no\n    2 | \té := wrong;\n      | \t     ^~~~~\n");
}

}  // namespace
}  // namespace weft::reports
