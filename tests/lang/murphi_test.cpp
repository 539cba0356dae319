// What Murphi means. Every model runs on both engines.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>

#include "support/checking.h"

namespace weft::murphi {
namespace {

using testing::HasSubstr;

properties::Verdict verdict_of(const std::string& text, bool deadlock = false) {
  const auto model = test::read_murphi(text);
  const properties::Verdict verdict = test::check(*model, {.deadlock = deadlock});
  EXPECT_EQ(test::full_answer(test::check(*model, {.engine = lang::EngineChoice::Native, .deadlock = deadlock})),
            test::full_answer(verdict));
  return verdict;
}

std::string answer(const std::string& text, bool deadlock = false) { return test::summary(verdict_of(text, deadlock)); }

/// What happens when `body` runs once as a rule: "ok", or the kind of fault and its message.
std::string run(const std::string& declarations, const std::string& body) {
  const properties::Verdict verdict = verdict_of(fmt::format(
      "{}; var done: boolean; startstate done := false end; rule !done ==> done := true; {} end", declarations, body));
  if (!verdict.violation) return verdict.counts.transitions == 1 ? "ok" : "did not fire";
  return test::summary(verdict) + ": " + verdict.violation->flaw.message;
}

/// With `one` a variable, so that nothing is folded.
std::string holds(const std::string& condition) { return run("var one: -9..9", "one := 1; assert " + condition); }

TEST(Murphi, DivisionTruncates) {
  EXPECT_EQ(holds("-7 * one / 2 = -3 & -7 * one % 2 = -1 & 7 * one % -2 = 1"), "ok");
  EXPECT_EQ(holds("1 / (one - 1) = 0"), "other 1: 1 / (one - 1) divides 1 by zero");
}

TEST(Murphi, ShiftsAndBitOperations) {
  EXPECT_EQ(holds("one << 3 = 8 & 8 << -one = 4 & one << 64 = 0 & -3 * one >> 1 = -2 & -one >> 64 = 0"), "ok");
  EXPECT_EQ(holds("(6 * one & 3) = 2 & (4 | one) = 5 & (3 ^ one) = 2 & ~one = -2 & 0xfF = 255"), "ok");
}

TEST(Murphi, IntermediateResultsAreWiderThanAWord) {
  EXPECT_EQ(holds("(0xffffffffffffffff * one + 0xffffffffffffffff) / 2 = 0xffffffffffffffff"), "ok");
  EXPECT_THAT(holds("one * 0xffffffffffffffff * 0xffffffffffffffff > 0"), HasSubstr("overflow 1"));
}

TEST(Murphi, Precedence) {
  EXPECT_EQ(holds("!one = 2"), "ok");
  EXPECT_EQ(holds("one = 1 | one = 2 & one = 3"), "ok");
  EXPECT_EQ(holds("(one = 2 -> false ? 1 : 2) = 1 & one + 1 << 1 = 4 & - one + 1 = 0"), "ok");
}

TEST(Murphi, RumursSpellings) {
  EXPECT_EQ(holds("(∀ i: 0..1 do i ≤ one ∧ ¬(i ≠ i) end) && (one == 1 || 2 × 2 ÷ 4 − 1 ≥ 9) “text”"), "ok");
}

TEST(Murphi, LogicShortCircuits) {
  EXPECT_EQ(run("var u: boolean", "assert !(!done & u) & (done | u) & (!done -> u)"), "ok");
  EXPECT_EQ(run("var u: boolean", "assert done & u"), "undefined-read 1: u is read while it is undefined");
}

TEST(Murphi, UndefinedIsCopiedAndPassedButNotUsed) {
  const std::string declarations = "var x: 0..3; y: 1..2; procedure p(v: 2..5); begin assert isundefined(v) end";
  EXPECT_EQ(
      run(declarations, "x := 0; x := y; assert isundefined(x); p(y); p(undefined); y := 1; y := UNDEFINED; p(y)"),
      "ok");
  EXPECT_EQ(run(declarations, "x := y + 0"), "undefined-read 1: y is read while it is undefined");
  EXPECT_THAT(run(declarations, "assert x = y"), HasSubstr("undefined-read"));
  EXPECT_THAT(run("var x: 0..3; function f(): 0..3; begin return x end", "x := f()"), HasSubstr("undefined-read"));
}

TEST(Murphi, UndefinedIdentitiesCompareButDoNotIndex) {
  const std::string declarations =
      "type S: scalarset(2); U: union { S, enum { H } }; var s: S; u: U; a: array [S] of boolean";
  EXPECT_EQ(run(declarations, "assert s = u & u != H & !ismember(u, S); switch u case H: error \"no\" end"), "ok");
  EXPECT_EQ(run(declarations, "a[s] := true"), "undefined-read 1: s is read while it is undefined");
}

TEST(Murphi, RunTimeErrorsNameTheVariableAndTheValue) {
  const std::string declarations =
      R"(type E: enum { A, B }; var r: array [E] of record n: 1..3; end; a: array [0..1] of boolean;
    procedure bump(var n: 1..3); begin n := n + 2 end; procedure take(k: 0..1); begin end)";
  EXPECT_EQ(run(declarations, "r[B].n := 2; bump(r[B].n)"), "range 1: 4 is outside 1..3, the range of r[B].n");
  EXPECT_EQ(run(declarations, "for e: E do bump(r[e].n) end"),
            "undefined-read 1: r[A].n is read while it is undefined");
  EXPECT_EQ(run(declarations, "r[A].n := 2; a[r[A].n] := true"),
            "index 1: the index 2 is outside 0..1, the indices of a");
  EXPECT_EQ(run(declarations, "take(5)"), "range 1: 5 is outside 0..1, the range of parameter k of take");
}

TEST(Murphi, ClearAndUndefineRecurse) {
  EXPECT_EQ(run("var r: record n: 2..3; e: array [0..40] of enum { A, B }; m: multiset [2] of boolean end",
                "multisetadd(true, r.m); clear r; assert r.n = 2 & r.e[40] = A & multisetcount(i: r.m, true) = 0;"
                "undefine r; assert isundefined(r.e[40])"),
            "ok");
}

TEST(Murphi, AnAliasFixesALocationOrAValue) {
  EXPECT_EQ(run("var i: 0..1; a: array [0..1] of 0..9",
                "i := 0; alias here: a[i]; was: i + 0 do i := 1; here := 7; assert a[0] = 7 & was = 0 end"),
            "ok");
}

TEST(Murphi, AValueParameterSeesChangesOnlyIfTheTypesAreIdentical) {
  EXPECT_EQ(run(R"(type T: 0..3; var x: T;
                   procedure same(v: T); begin x := 1; assert v = 1 end;
                   procedure alike(v: 0..3); begin x := 2; assert v = 1 end)",
                "x := 0; same(x); alike(x)"),
            "ok");
}

TEST(Murphi, LocalsStartUndefinedOnEveryCall) {
  EXPECT_EQ(run("procedure p(); var t: boolean; begin assert isundefined(t); t := true end", "for i: 0..1 do p() end"),
            "ok");
}

TEST(Murphi, LoopsEvaluateTheirBoundsOnce) {
  EXPECT_EQ(run("var n, s: 0..99", "n := 3; s := 0; for i := 1 to n do n := 9; s := s + i end; assert s = 6"), "ok");
  EXPECT_EQ(
      run("var n: 0..9", "n := 0; for i := 1 to n do error \"ran\" end; for i := 0 to 5 by -1 do error \"ran\" end"),
      "ok");
  EXPECT_EQ(run("var s: 0..9999", "s := 0; for i := 7 to 2 by -3; j: 0..1 do s := s * 8 + i + j end; assert s = 4133"),
            "ok");
  EXPECT_EQ(run("var n: 0..9", "n := 0; for i := 1 to 2 by n do end"), "other 1: the step of the loop is zero");
}

TEST(Murphi, EndlessLoopsAndRecursionFail) {
  EXPECT_EQ(run("var n: 0..1000", "n := 0; while n < 1000 do n := n + 1 end"), "ok");
  EXPECT_THAT(run("", "while done do end"), HasSubstr("other 1: the loop never ends"));
  const std::string depth = "function depth(n: 0..20000): 0..20000; begin return n = 1 ? 1 : 1 + depth(n - 1) end";
  EXPECT_EQ(run(depth, "assert depth(10000) = 10000"), "ok");
  EXPECT_EQ(run(depth, "depth(10001)"), "other 1: depth recurses deeper than 10000 calls");
}

TEST(Murphi, LargeLocalsDoNotOverflowTheStack) {
  EXPECT_EQ(run(R"(type N: 0..5000;
    function same(n: N): N; var large: array [0..19999] of N; begin large[n] := n; return large[n] end;
    function zero(n: N): N; begin return n = 0 ? 0 : same(zero(n - 1)) end)",
                "assert zero(5000) = 0"),
            "ok");
}

TEST(Murphi, AFunctionMustReturn) {
  EXPECT_EQ(run("function f(): boolean; begin end", "done := f()"),
            "other 1: function f ends without returning a value");
}

TEST(Murphi, RecordsAndArraysAreComparedAndChosenWhole) {
  EXPECT_EQ(run("var a: array [0..499] of boolean; b: array [0..499] of boolean",
                "clear a; b := a; assert a = b; b[499] := true; assert a != b; a := done ? b : a; assert a[499]"),
            "ok");
}

TEST(Murphi, UnionsKeepEachValuesIdentity) {
  const std::string declarations = R"(type E: enum { A, B }; S: scalarset(2); F: enum { C };
    var u: union { S, E }; v: union { F, E }; e: E; s: S)";
  EXPECT_EQ(
      run(declarations,
          "u := B; v := u; e := v; assert e = B & u = v & ismember(v, E) & !ismember(v, F); v := C; assert u != v"),
      "ok");
  EXPECT_EQ(run(declarations, "u := A; s := u"), "range 1: A is outside S, the range of s");
}

TEST(Murphi, AMultisetIsUnordered) {
  EXPECT_EQ(answer(R"(var m: multiset [2] of 0..2; startstate end;
    ruleset v: 0..2 do rule multisetcount(i: m, true) < 2 ==> multisetadd(v, m) end end)"),
            "verified 10 12");
}

TEST(Murphi, ChooseFiresOnceForEachOccupiedSlot) {
  EXPECT_EQ(answer(R"(var m: multiset [4] of boolean; startstate multisetadd(true, m); multisetadd(true, m) end;
    choose i: m do rule multisetremove(i, m) end end)"),
            "verified 3 3");
}

TEST(Murphi, ReorderingAMultisetIsNoProgress) {
  EXPECT_EQ(answer(R"(var m: multiset [2] of boolean; startstate multisetadd(true, m); multisetadd(false, m) end;
    choose i: m do choose j: m do rule i != j ==> m[i] := !m[i]; m[j] := !m[j] end end end)",
                   true),
            "deadlock 0");
}

TEST(Murphi, MultisetFaults) {
  EXPECT_EQ(run("var m: multiset [1] of boolean", "multisetadd(true, m); multisetadd(true, m)"),
            "overflow 1: m is full: its capacity is 1");
  EXPECT_EQ(answer(R"(var m: multiset [1] of boolean; startstate multisetadd(true, m) end;
    choose i: m do rule multisetremove(i, m); assert m[i] end end)"),
            "index 1");
}

TEST(Murphi, OnlyTheEnabledRulesOfLowestNumberFire) {
  const std::string counter = "var x: 0..3; u: boolean; startstate x := 0 end; rule 1 x < 2 ==> x := x + 1 end;";
  EXPECT_EQ(answer(counter + "rule 2 \"later\" true ==> assert x = 2; x := 0 end"), "verified 3 3");
  EXPECT_EQ(answer(counter + "rule 2 x = 0 & u ==> end"), "undefined-read 0");
  EXPECT_EQ(answer(counter + "rule 2 cover x = 0 end"), "cover 0");
  EXPECT_EQ(answer("var x: 0..3; startstate x := 0 end; rule 2 > x ==> x := x + 1 end"), "verified 3 2");
}

TEST(Murphi, AFailingGuardEndsTheTraceAtItsStateAndAFailingInvariantAfterTheStep) {
  const std::string start = "var x: 0..1; u: boolean; startstate x := 0 end; rule x := 1 end;";
  EXPECT_EQ(answer(start + "rule x = 1 & u ==> end"), "undefined-read 1");
  EXPECT_EQ(answer(start + "invariant x = 0 | u"), "undefined-read 1");
  EXPECT_EQ(answer(start + "assume x = 0 | u"), "undefined-read 1");
  EXPECT_EQ(answer("var x: 0..1; startstate x := 2 end"), "range 0");
}

TEST(Murphi, AnAssumeStatementAbandonsAFiringButAnAssumptionOnlyDropsTheState) {
  EXPECT_EQ(answer("var x: 0..1; startstate x := 0 end; rule x := 1; assume x = 0 end", true), "deadlock 0");
  EXPECT_EQ(answer("var x: 0..1; startstate x := 0 end; rule x := 1 end; assume x = 0; invariant x = 0", true),
            "verified 1 1");
}

TEST(Murphi, CoverAndLiveness) {
  const std::string walk =
      "var x: 0..3; startstate x := 0 end; rule x < 2 ==> x := x + 1; cover x = 2 end; rule x = 1 ==> x := 0 end;";
  EXPECT_EQ(answer(walk + "ruleset v: 2..3 do cover x = v end; liveness x = 2"), "verified 3 3");
  EXPECT_EQ(answer(walk + "cover x = 3"), "cover 0");
  EXPECT_EQ(answer(walk + "ruleset v := 1 to 0 do cover x = 0 end"), "cover 0");
  EXPECT_EQ(answer(walk + "ruleset v: 1..2 do liveness x = v end"), "liveness 2");
}

TEST(Murphi, TheChangesOfAGuardAreKeptOnlyIfItsRuleFires) {
  EXPECT_EQ(answer(R"(var x: 0..3; function bump(): boolean; begin x := x + 1; return x < 3 end;
    startstate x := 0 end; rule bump() ==> end; invariant x < 3)"),
            "verified 3 2");
}

TEST(Murphi, WordsThatOnlyOnePeerReservesCanBeNames) {
  EXPECT_EQ(run(R"(type union: 0..1; multiset: union; var cover, choose, undefined, log: multiset; in: boolean;
                   procedure assume(v: union); begin log := v end)",
                "cover := 1; undefined := cover; choose := undefined; assume(choose); assert log = 1"),
            "ok");
}

TEST(Murphi, ARuleWithoutBeginMayStartWithAnyStatement) {
  for (const char* first : {"assume !x", "cover (x) | true", "p()", "x := x", "if x then end"}) {
    EXPECT_EQ(answer(fmt::format("var x: boolean; procedure p(); end; startstate x := false end; rule {}; end", first)),
              "verified 1 1");
  }
}

TEST(Murphi, KeywordsIgnoreCaseAndNamesDoNot) {
  EXPECT_EQ(answer("VAR x, X: BOOLEAN; StartState x := TRUE; X := False EndStartState; INVARIANT x != X"),
            "verified 1 0");
}

TEST(Murphi, Warnings) {
  const auto warning = [](const std::string& text) {
    const auto model = test::read_murphi(text);
    return model->warnings.size() == 1 ? model->warnings.front().message : "not exactly one";
  };
  EXPECT_THAT(warning("var x: boolean"), HasSubstr("no startstate"));
  EXPECT_THAT(warning("var x: 0..010; startstate x := 10 end"), HasSubstr("decimal 10"));
  EXPECT_THAT(warning("var n: 0..3; startstate for i := 1 to n do end end"), HasSubstr("Rumur would count down"));
}

}  // namespace
}  // namespace weft::murphi
