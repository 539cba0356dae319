#include "lang/analysis/symmetry.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "lang/symmetry/canonicalizer.h"
#include "support/checking.h"
#include "support/commands.h"
#include "support/orbits.h"
#include "support/random.h"
#include "support/random_model.h"

namespace weft::lang {
namespace {

using analysis::Order;
using testing::Contains;
using testing::HasSubstr;

void expect_forms_to_be_orbits(const ir::Model& model) {
  const std::vector<const ir::Type*> scalarsets = analysis::Symmetry(model).scalarsets();
  const symmetry::Cells cells(*model.state, scalarsets);
  symmetry::FirstSort first_sort(cells, symmetry::FirstSort::Compile::Never);
  symmetry::Canonicalizer canonicalizer(cells, *model.state, test::one_in(4) ? nullptr : &first_sort);
  const test::Orbits orbits(*model.state, scalarsets);
  std::map<std::string, lts::State> forms;
  for (lts::State state : test::reachable_states(model, model.width() > 30 ? 10 : 60)) {
    const std::string orbit = orbits.representative(state);
    canonicalizer.canonicalize(state);
    RC_ASSERT(orbits.representative(state) == orbit);
    RC_ASSERT(forms.try_emplace(orbit, state).first->second == state);
  }
}

void expect_same_verdict_and_one_state_an_orbit(const ir::Model& model) {
  const std::size_t most = 2000 / model.width();
  const std::set<lts::State> states = test::reachable_states(model, most);
  RC_PRE(states.size() < most);
  const bool deadlock = test::one_in(4);
  const properties::Verdict plain = test::check(model, {.symmetry = false, .deadlock = deadlock});
  const properties::Verdict reduced = test::check(model, {.deadlock = deadlock});
  RC_ASSERT(reduced.outcome == plain.outcome);
  RC_TAG(test::summary(plain).substr(0, 5),
         reduced.assumptions.empty() ? "" : reduced.assumptions.front().substr(0, 48));
  if (plain.violation && reduced.violation) {
    RC_ASSERT(reduced.violation->steps() == plain.violation->steps());
    return;
  }
  std::vector<const ir::Type*> permuted = analysis::Symmetry(model).scalarsets();
  std::erase_if(permuted, [&](const ir::Type* scalarset) {
    return std::ranges::any_of(reduced.assumptions, [&](const std::string& note) {
      return note.starts_with("no symmetry reduction over " + scalarset->name);
    });
  });
  const test::Orbits orbits(*model.state, permuted);
  std::set<std::string> distinct;
  for (const lts::State& state : states) distinct.insert(orbits.representative(state));
  RC_ASSERT(reduced.counts.states == distinct.size());
}

RC_GTEST_PROP(Symmetry, CanonicalFormsAreTheOrbits, ()) { expect_forms_to_be_orbits(*test::random_murphi_model()); }
RC_GTEST_PROP(Symmetry, CanonicalFormsAreTheOrbitsInWeft, ()) { expect_forms_to_be_orbits(*test::random_weft_model()); }

RC_GTEST_PROP(Symmetry, NeverChangesAVerdictAndCountsOrbits, ()) {
  expect_same_verdict_and_one_state_an_orbit(*test::random_murphi_model());
}
RC_GTEST_PROP(Symmetry, NeverChangesAVerdictAndCountsOrbitsInWeft, ()) {
  expect_same_verdict_and_one_state_an_orbit(*test::random_weft_model());
}

RC_GTEST_PROP(Symmetry, NeverChangesWhichPropertiesHoldInWeft, ()) {
  const auto model = test::random_weft_model();
  constexpr std::size_t most = 1000;
  RC_PRE(test::reachable_states(*model, most).size() < most);
  const auto outcomes = [&](bool symmetry) {
    ModelSystem system(*model, {.engine = EngineChoice::Interpret, .symmetry = symmetry});
    explorer::Control control;
    std::map<std::string, int> all;
    for (const auto& each : properties::check(system, {.threads = 1, .all = true}, control).properties)
      all[each.name] = static_cast<int>(each.outcome);
    return all;
  };
  RC_ASSERT(outcomes(true) == outcomes(false));
}

std::uint64_t orbits_of(const std::string& text) {
  return test::check(*test::read_murphi(text), {.engine = EngineChoice::Auto}).counts.states;
}

// Signatures cannot tell the vertices of a regular graph apart, so these rest on the search among ties.
TEST(Symmetry, CountsTheGraphsOnSevenVertices) {
  EXPECT_EQ(orbits_of(R"(
    type V: scalarset(7); var edge: array [V] of array [V] of boolean;
    startstate clear edge end;
    ruleset a: V; b: V do rule a != b ==> edge[a][b] := true; edge[b][a] := true end end)"),
            1044);
}

TEST(Symmetry, CountsTheCycleTypesOfTwelvePoints) {
  EXPECT_EQ(orbits_of(R"(
    type V: scalarset(12); var next: array [V] of V;
    startstate for v: V do next[v] := v end end;
    ruleset a: V; b: V do rule var old: V; begin old := next[a]; next[a] := next[b]; next[b] := old end end)"),
            77);
}

TEST(Symmetry, CountsTheMultigraphsHeldInAMultiset) {
  // Directed, with loops, and with 0 to 3 arcs: 1 + 2 + 11 + 52.
  EXPECT_EQ(orbits_of(R"(
    type V: scalarset(6); Arc: record tail, head: V end; var arcs: multiset [3] of Arc;
    startstate end;
    ruleset a: V; b: V do rule multisetcount(i: arcs, true) < 3 ==> var arc: Arc;
    begin arc.tail := a; arc.head := b; multisetadd(arc, arcs) end end)"),
            66);
}

std::string model_with(const std::string& body) {
  return fmt::format(R"(type N: scalarset(3);
    var a, b: array [N] of boolean; pick: N; count: 0..3; any: boolean; bag, other: multiset [3] of N;
    function get(i: N): boolean; var t: boolean; begin t := a[i]; return t end;
    procedure put_at(var to_set: boolean; v: boolean); begin to_set := v end;
    ruleset first: N do startstate clear a; clear b; a[first] := true; count := 0; any := false end end;
    ruleset n: N do rule "mark" a[n] := true end end;
    rule "loop" {} end)",
                     body);
}

Order worst_order(const ir::Model& model) {
  Order worst = Order::Free;
  for (const auto& [loop, fact] : analysis::analyse_loops(model).value_or(analysis::LoopFacts{}).loops)
    worst = std::max(worst, fact.order);
  return worst;
}

Order order_of(const std::string& body) { return worst_order(*test::read_murphi(model_with(body))); }

TEST(LoopOrder, ProvesTheEasyLoops) {
  for (const char* body :
       {"for i: N do b[i] := !a[i] end", "for i: N do put_at(b[i], get(i)) end",
        "for i: N do if a[i] then count := count + 1 end end", "for i: N do if a[i] then any := true end end",
        "for i: N do multisetadd(i, bag) end", "multisetremovepred(s: bag, a[bag[s]])"}) {
    EXPECT_EQ(order_of(body), Order::Free) << body;
  }
}

TEST(LoopOrder, RunsSearchesToTheEnd) {
  EXPECT_EQ(order_of("any := exists i: N do get(i) end"), Order::Exhaustive);
  EXPECT_EQ(order_of("for i: N do if a[i] then any := true; return end end"), Order::Exhaustive);
}

TEST(LoopOrder, WatchesTheRest) {
  for (const char* body :
       {"for i: N do pick := i end", "for i: N do b[i] := b[pick] end", "for i: N do put_at(any, a[i]) end",
        "for i: N do if !any then any := true; b[i] := true end end", "for i: N do b[i] := true; return end",
        "for i: N do if a[i] then any := true else any := false end end", "for i: N do assume a[i] end",
        "for i: N do if a[i] then count := count + 1 else count := count - 1 end end",
        "multisetremovepred(s: bag, multisetcount(t: bag, true) > 1)",
        "count := multisetcount(s: bag, other[s] = pick)"}) {
    EXPECT_EQ(order_of(body), Order::Watched) << body;
  }
}

std::size_t filters_of(const std::string& body) {
  const auto model = test::read_murphi(model_with(body));
  return analysis::analyse_loops(*model).value_or(analysis::LoopFacts{}).loops.begin()->second.filters;
}

TEST(LoopOrder, CountsTheFiltersThatNoOtherTripChanges) {
  EXPECT_EQ(filters_of("for i: N do if a[i] then if b[i] then pick := i; b[i] := false end end end"), 2);
  EXPECT_EQ(filters_of("for i: N do if get(i) then if !any then pick := i; any := true end end end"), 1);
  for (const char* body : {"for i: N do if a[i] & !any then pick := i; any := true end end",
                           "for i: N do pick := i; if a[i] then any := true end end",
                           "for i: N do if a[i] then pick := i else any := true end end",
                           "for i: N do if a[i] then pick := i; return end end"}) {
    EXPECT_EQ(filters_of(body), 0) << body;
  }
}

Order order_in_weft(const std::string& rest) {
  const auto model =
      test::read_weft("type Id = symmetric(3); var t: [Id]0..2; var s: set<Id>; var b: bag<(Id, Id), 2>\n" + rest);
  return worst_order(*model);
}

TEST(LoopOrder, ProvesRulesOverAllSetsAndArrays) {
  for (const char* rule :
       {"rule r(q: set<Id>) when q.size > 1 { for i in q { t[i] = 1 } }",
        "rule r { choose q in set<Id> if q.size > 1; s = q }",
        "rule r(f: [Id]Id?) { s = {i for i in Id if f[i] == i} }", "rule r { choose m in b; b.remove(m) }",
        "rule r(i: Id) { t[i] = max(t) - min((t[k], 1) for k in Id).0 }"}) {
    EXPECT_NE(order_in_weft(rule), Order::Watched) << rule;
  }
  EXPECT_EQ(order_in_weft("rule r when any(q.size == t[i] for q in set<Id> for i in q) { s = {} }"), Order::Free);
  EXPECT_EQ(order_in_weft("rule r when any(2 / q.size == 1 for q in set<Id>) { s = {} }"), Order::Exhaustive);
  EXPECT_EQ(order_in_weft("rule r { s = {max(i for i in Id by t[i])} }"), Order::Watched);
  EXPECT_EQ(order_in_weft("rule r { for q in set<Id> if q.size == 1 { s = q } }"), Order::Watched);
}

TEST(Symmetry, CountsTheOrbitsOfARuleOverQuorums) {
  // Two or three of the counters rise at once. The orbits are 000, 011, 111, 022, 112, 122 and 222.
  const auto model = test::read_weft(R"(type Id = symmetric(3); var t: [Id]0..2
    rule r(q: set<Id>) when q.size > 1 and all(t[i] < 2 for i in q) { for i in q { t[i] += 1 } })");
  EXPECT_EQ(test::check(*model).counts.states, 7);
}

TEST(Symmetry, FindsARunThatRefutesAFormulaAboutEachSet) {
  const auto model = test::read_weft(R"(type Id = symmetric(2); var owner: set<Id>
    init(i: Id) { owner = {i} }
    rule pass(i: Id) when i not in owner { owner = {i} }
    liveness stays(s: set<Id>): always (owner == s implies always owner == s))");
  EXPECT_EQ(test::check(*model).outcome, properties::Outcome::Violated);
}

TEST(Symmetry, IsGivenUpWhereASetNamesATurnOrAGoal) {
  for (const char* rest : {"rule r(q: set<Id>) { s = q }\nliveness fills: eventually s.size == 3",
                           "optional rule r(q: set<Id>) { s = q }\nreachable each(q: set<Id>): s == q"}) {
    const auto model = test::read_weft(fmt::format("type Id = symmetric(3); var s: set<Id>\n{}", rest));
    EXPECT_THAT(test::check(*model).assumptions, Contains(HasSubstr("no symmetry reduction over Id"))) << rest;
  }
}

/// With `e` the element in the chosen slot `s`.
Order order_when_chosen(const std::string& body) {
  return order_of(
      "end; procedure send(n: N); begin multisetadd(n, bag) end; procedure drop(); begin undefine bag end;"
      "procedure keep(var from: N; b: boolean); begin pick := from end;"
      "function refill(): boolean; begin drop(); send(pick); return true end;"
      "choose s: bag do alias e: bag[s] do rule begin " +
      body + " end end");
}

TEST(LoopOrder, LeavesAloneASlotThatKeepsItsElement) {
  for (const char* body : {"for i: N do send(i) end; pick := e; multisetremove(s, bag)",
                           "pick := e; multisetremove(s, bag); for i: N do send(i) end", "pick := e; any := refill()",
                           "multisetremove(s, bag); multisetadd(pick, other); pick := e",
                           "if any then multisetremove(s, bag); send(pick) else pick := e end"}) {
    EXPECT_EQ(order_when_chosen(body), Order::Free) << body;
  }
}

TEST(LoopOrder, WatchesASlotThatIsUsedOnceItMayBeFilledAgain) {
  for (const char* body : {"multisetremove(s, bag); for i: N do send(i) end; pick := bag[s]",
                           "if any then drop() end; send(pick); pick := e", "bag := other; pick := e",
                           "keep(e, refill())", "for k := 1 to 3 do pick := e; send(pick); drop() end",
                           "while any do any := e = pick; drop(); send(pick) end"}) {
    EXPECT_EQ(order_when_chosen(body), Order::Watched) << body;
  }
}

TEST(Symmetry, FindsAFaultThatRestsOnWhichElementTakesAFreedSlot) {
  for (const char* which : {"=", "!="}) {
    const auto model = test::read_murphi(fmt::format(R"(type N: scalarset(2); var m: multiset [2] of N; a, b: N;
      ruleset n: N do startstate multisetadd(n, m); a := n end end;
      choose s: m do rule isundefined(b) ==> multisetremove(s, m); for n: N do multisetadd(n, m) end; b := m[s] end end;
      invariant isundefined(b) | a {} b)",
                                                     which));
    EXPECT_EQ(test::summary(test::check(*model)), "invariant 1");
  }
}

/// With `@` as nothing and as `!`, since only one of the two can hide in the order that represents the orbit.
void expect_either_way(const std::string& text, const std::string& summary) {
  for (const char* sign : {"", "!"}) {
    const std::string model = "type N: scalarset(2); var a: array [N] of boolean; " + test::replaced(text, "@", sign);
    EXPECT_EQ(test::summary(test::check(*test::read_murphi(model))), summary) << model;
  }
}

TEST(Symmetry, FindsAFaultThatRestsOnWhichTripEmptiesASlot) {
  for (const std::string other : {"undefine m", "alias e: m[s] do end"}) {
    expect_either_way(R"(m: multiset [1] of boolean;
      ruleset p: N do startstate for n: N do a[n] := n = p end; multisetadd(true, m) end end;
      choose s: m do rule for n: N do if @a[n] then multisetremove(s, m) else )" +
                          other + " end end end end",
                      "index 1");
  }
}

TEST(Symmetry, FindsAFaultThatRestsOnWhichOfTwoTripsComesLast) {
  expect_either_way(R"(pick: N; b: array [N] of boolean;
    ruleset p: N do startstate for n: N do a[n] := n = p; b[n] := true end end end;
    rule for n: N do if b[n] then pick := n end end end;
    invariant isundefined(pick) | @a[pick])",
                    "invariant 1");
}

TEST(Symmetry, FindsAFaultThatRestsOnWhichTripOverwritesACounter) {
  expect_either_way(R"(x: 0..2; function f(): 0..1; begin x := x + 2; return 0 end;
    ruleset p: N do startstate for n: N do a[n] := n = p end; x := 0 end end;
    rule x = 0 ==> for n: N do if @a[n] then x := x + f() else x := x + 1 end end end)",
                    "range 1");
}

TEST(Symmetry, FindsAFaultThatRestsOnComparingSlots) {
  expect_either_way(R"(m: multiset [2] of N; done: boolean;
    ruleset p: N do startstate for n: N do a[n] := n = p; multisetadd(n, m) end; done := false end end;
    choose s: m do rule !done & @a[m[s]] ==> var own: N; begin
      own := m[s]; undefine m; multisetadd(own, m); done := true; assert multisetcount(k: m, k = s) = 0 end end)",
                    "assertion 1");
  expect_either_way(R"(m: array [0..1] of multiset [2] of N;
    ruleset p: N do startstate for n: N do a[n] := n = p; multisetadd(n, m[0]) end; multisetadd(p, m[1]) end end;
    alias b: m[0] do choose s: b do alias e: b[s]; b: m[1] do invariant @a[e] -> multisetcount(k: b, k = s) = 0 end end end)",
                    "invariant 0");
}

TEST(Symmetry, FindsAFaultThatRestsOnAnIndexChangedInAQuantifier) {
  expect_either_way(R"(m: array [0..1] of multiset [2] of N; x: 0..1; bad: boolean;
    function flip(): boolean; begin x := 1; return true end;
    ruleset p: N do startstate
      for n: N do a[n] := n = p; multisetadd(n, m[1]) end; multisetadd(p, m[0]); x := 0; bad := false end end;
    choose s: m[x] do rule x = 0 ==> bad := forall k: 0..1 do (k = 0 | @a[m[x][s]]) & flip() end end end;
    invariant !bad)",
                    "invariant 1");
}

/// With `@` as nothing and as `not`.
void expect_mine_to_fail(const std::string& rest) {
  for (const char* sign : {"", "not"}) {
    const auto model = test::read_weft(
        "type Id = symmetric(2); var a: [Id]bool; var v: [Id]0..1; init(p: Id) { a[p] = true }\n"
        "fn marked(i: Id) -> bool { " +
        test::replaced("@ a[i] }\n", "@", sign) + rest);
    EXPECT_TRUE(test::check(*model).violation);
    lang::ModelSystem system(*model, {});
    explorer::Control control;
    const properties::Verdict verdict = properties::check(system, {.all = true}, control);
    const auto mine = std::ranges::find(verdict.properties, "mine", &properties::PropertyVerdict::name);
    ASSERT_NE(mine, verdict.properties.end());
    EXPECT_EQ(mine->outcome, properties::Outcome::Violated) << sign;
  }
}

TEST(Symmetry, LetsNoFailingTripHideAFalseAssertion) {
  expect_mine_to_fail("rule go { for i in Id { assert mine: marked(i); if marked(i) { v[i] += 2 } } }");
}

TEST(Symmetry, LetsNoFailingTripHideASecondThatPassesTheFilter) {
  expect_mine_to_fail(R"(var done: [Id]bool; var last: Id?
    rule go { for i in Id { if not done[i] { last = i; assert mine: marked(i); v[i] += 2 } } })");
}

TEST(Symmetry, LetsNoFailingSearchCutARunThatGoesOn) {
  expect_mine_to_fail(R"(var found: bool
    rule look { found = any(1 / (if marked(i) { 1 } else { 0 }) != 0 for i in Id) }
    invariant mine: not found)");
}

std::vector<std::string> notes_on(const std::string& text) { return test::check(*test::read_murphi(text)).assumptions; }

TEST(Symmetry, IsKeptWhileAWatchedLoopIsHarmless) {
  EXPECT_THAT(notes_on(model_with("if exists i: N do a[i] & forall j: N do a[j] -> i = j end end then "
                                  "for i: N do if a[i] then pick := i end end end")),
              Contains("symmetry reduction over N"));
}

TEST(Symmetry, IsGivenUpOnceTheOrderShowsAndTheLineIsNamed) {
  const std::string text = model_with("for i: N do if a[i] then pick := i end end; b[pick] := true");
  EXPECT_THAT(
      notes_on(text),
      Contains("no symmetry reduction over N: the result of a loop depends on the order of its members (line 7)"));
  EXPECT_EQ(test::summary(test::check(*test::read_murphi(text))),
            test::summary(test::check(*test::read_murphi(text), {.symmetry = false})));
}

TEST(Symmetry, IsGivenUpOnlyForTheScalarsetAtFault) {
  EXPECT_THAT(notes_on("type A: scalarset(2); B: scalarset(3); var x: A; y: B;\n"
                       "ruleset a: A; b: B do startstate x := a; y := b end end;\nrule clear x end"),
              testing::IsSupersetOf({"symmetry reduction over B",
                                     "no symmetry reduction over A: 'clear' picks its first member (line 3)"}));
}

TEST(Symmetry, IsGivenUpForScalarsetsThatAreMixed) {
  EXPECT_THAT(notes_on("type A: scalarset(2); B: scalarset(2); var x: A; y: B; startstate x := y end"),
              Contains(HasSubstr("over A: it is mixed with B")));
}

TEST(Symmetry, FindsAFaultThatOnlyOneOrderOfAQuantifierMeets) {
  for (const char* which : {"=", "!="}) {
    const auto model = test::read_murphi(fmt::format(R"(type N: scalarset(2); var a: array [N] of boolean;
      ruleset n: N do startstate for i: N do if i {} n then a[i] := true end end end end;
      invariant exists i: N do a[i] end)",
                                                     which));
    EXPECT_EQ(test::summary(test::check(*model)), "undefined-read 0");
    EXPECT_EQ(test::summary(test::check(*model, {.engine = EngineChoice::Native})), "undefined-read 0");
  }
}

TEST(Symmetry, InventsNoFaultThatTheRealOrderAvoids) {
  const auto model = test::read_murphi(R"(type N: scalarset(2); var a: array [N] of boolean;
    startstate for i: N do a[i] := true; return end end;
    invariant exists i: N do a[i] end)");
  EXPECT_EQ(test::summary(test::check(*model)), "verified 1 0");
}

TEST(Symmetry, AMoveToATwinIsProgress) {
  const auto model = test::read_murphi(R"(type N: scalarset(2); var turn: N;
    ruleset n: N do startstate turn := n end; rule turn != n ==> turn := n end end)");
  EXPECT_EQ(test::summary(test::check(*model, {.deadlock = true})), "verified 1 1");
}

}  // namespace
}  // namespace weft::lang
