#include <gmock/gmock.h>

#include "support/checking.h"

namespace weft::interpreter {
namespace {

lts::FlawDescription flaw_of(const std::unique_ptr<const ir::Model>& model) {
  return test::check(*model).violation.value_or(properties::Violation{}).flaw;
}

TEST(Explanation, NamesWhatWasCounted) {
  EXPECT_EQ(
      flaw_of(test::read_weft("var up: [0..2]bool = [true, false, true]\ninvariant i: count(up[n] for n in 0..2) < 2"))
          .message,
      "count(up[n] for n in 0..2) is 2, not < 2, counting n = 0, 2\nwhere up[0] = true, up[1] = false, up[2] = true");
}

TEST(Explanation, GivesTheTruthOfWhatItQuotes) {
  for (const std::string claim : {"x != none", "x is not none", "1 not in s", "s != {1}", "x == 1", "0 in s"}) {
    EXPECT_THAT(
        flaw_of(test::read_weft("type Bit = 0..1\nvar x: Bit?\nvar s: set<Bit> = {1}\ninvariant i: " + claim)).message,
        testing::StartsWith(claim + " is false"));
  }
}

TEST(Explanation, QuotesAClaimAboutConstants) {
  EXPECT_EQ(flaw_of(test::read_weft("param N = 4\nvar x: bool\ninvariant i: 2 * 2 > N")).message, "2 * 2 > N is false");
  EXPECT_EQ(flaw_of(test::read_weft("param BUG = true\nvar x: bool\nfinal f: not BUG")).message, "not BUG is false");
  EXPECT_EQ(flaw_of(test::read_murphi("const N: 4; var x: boolean; startstate x := true end; invariant N > 5")).message,
            "N > 5 is false");
}

TEST(Explanation, GoesIntoTheFunctionThatDecides) {
  const lts::FlawDescription flaw = flaw_of(test::read_weft(R"(var level: [0..1]0..9 = [3, 7]
var unrelated: bool
fn twice(n: 0..9) -> 0..18 { 2 * n }
fn fits(i: 0..1) -> bool { level[i] > 0 and
  twice(level[i]) < level[0] + 9 }
invariant i: not unrelated and all(fits(k) for k in 0..1))"));
  EXPECT_EQ(flaw.message,
            "fits(k) is false for k = 1\nsince twice(level[i]) < level[0] + 9 is false\n"
            "where twice(7) = 14, level[0] = 3, level[1] = 7");
  EXPECT_EQ(flaw.clause.line, 5);
  EXPECT_THAT(flaw.evidence, testing::ElementsAre("level[0]", "level[1]"));
}

TEST(Explanation, GoesPastACallOnTheWayToTheResult) {
  EXPECT_EQ(flaw_of(test::read_weft(R"(atomic var x: bool
var y: 0..1
fn some_y() -> 0..1 { y }
fn ready() -> bool { let seen = some_y(); x.load() }
invariant i: ready())"))
                .message,
            "ready() is false\nsince x.load() is false\nwhere some_y() = 0, x = false, y = 0");
}

TEST(Explanation, TakesNoStepToAnAssertionInAGuardThatThenFails) {
  const auto model = test::read_weft(R"(var x: 0..1
fn ready() -> bool { assert first: x == 1; 1 / x == 1 }
rule go when ready() { x = 0 })");
  const properties::Violation violation = test::check(*model).violation.value_or(properties::Violation{});
  EXPECT_EQ(violation.flaw.name, "first");
  EXPECT_EQ(violation.steps(), 0U);
}

TEST(Explanation, FindsWitnessesBehindAnImplication) {
  EXPECT_EQ(flaw_of(test::read_murphi(R"(var on: boolean; x: array [0..1] of 0..1;
function clean(): boolean; begin return on -> forall i: 0..1 do x[i] = 0 end end;
startstate on := true; x[0] := 0; x[1] := 1 end; rule on := on end;
invariant clean())"))
                .message,
            "clean() is false\nsince x[i] is 1, not 0 for i = 1\nwhere x[1] = 1, on = true");
}

TEST(Explanation, StopsAtAFunctionThatBranches) {
  EXPECT_EQ(flaw_of(test::read_weft(
                        "var x: 0..3 = 2\nfn ok() -> bool { if x == 2 { return false }\n x < 3 }\ninvariant i: ok()"))
                .message,
            "ok() is false\nwhere x = 2");
}

}  // namespace
}  // namespace weft::interpreter
