// Partial-order reduction against the whole graph: in each state, and in its verdict.

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "explorer/por/stubborn_sets.h"
#include "support/checking.h"
#include "support/process.h"
#include "support/random.h"
#include "support/random_murphi.h"
#include "support/random_weft.h"

namespace weft::properties {
namespace {

using lts::State;
using Kind = lts::Property::Kind;
using testing::Contains;
using testing::HasSubstr;

constexpr std::size_t most_states = 1500;
constexpr int never = 1'000'000;

/// A model's whole graph, and what must not be missed in it.
struct Graph {
  std::vector<std::vector<std::size_t>> successors;
  std::vector<std::vector<std::size_t>> chosen;
  std::set<std::size_t> violating;
  std::map<std::pair<std::size_t, std::uint32_t>, std::set<std::size_t>> meeting;  ///< by property and instance
  std::vector<std::size_t> at_rest;
  std::multimap<std::size_t, std::size_t> alike_at_rest;  ///< the steps that lead to a rest that is judged the same

  std::set<std::size_t> rests_like(std::size_t rest) const {
    std::set<std::size_t> found{rest};
    for (std::size_t before = 0; std::exchange(before, found.size()) != found.size();) {
      for (const auto& [from, to] : alike_at_rest) {
        if (found.contains(from)) found.insert(to);
      }
    }
    return found;
  }

  std::vector<int> distances_to(const std::set<std::size_t>& targets) const {
    std::vector<int> distance(successors.size(), never);
    for (const std::size_t target : targets) distance[target] = 0;
    for (bool shrank = true; std::exchange(shrank, false);) {
      for (std::size_t from = successors.size(); from-- > 0;) {
        for (const std::size_t to : successors[from]) {
          shrank = shrank || distance[to] + 1 < distance[from];
          distance[from] = std::min(distance[from], distance[to] + 1);
        }
      }
    }
    return distance;
  }
};

void note_hits(const explorer::System& system, explorer::Stepper& stepper, const State& state, Graph& graph) {
  const std::size_t id = graph.successors.size() - 1;
  for (std::size_t i = 0; i < system.properties().size(); ++i) {
    const Kind kind = system.properties()[i].kind;
    if (kind != Kind::Invariant && kind != Kind::Reachable) continue;
    const explorer::Evaluation result =
        stepper.evaluate(static_cast<lts::PropertyId>(i), lts::States(lts::StateView(state)));
    if (!result.faults.empty() || (kind == Kind::Invariant && !result.hits.empty())) graph.violating.insert(id);
    for (const explorer::Hit hit : result.hits) graph.meeting[{i, hit.instance}].insert(id);
  }
}

/// Empty if it is too large, or cannot be reduced.
Graph graph_of(const ir::Model& model) {
  lang::ModelSystem system(model, {lang::EngineChoice::Interpret, false});
  const auto analysis = system.interference(std::vector(model.properties.size(), true), 1'000'000);
  const std::set<State> found = test::reachable_states(model, most_states);
  if (found.size() == most_states || !std::holds_alternative<explorer::Interference>(analysis)) return {};
  const std::vector<State> states(found.begin(), found.end());
  const auto& interference = std::get<explorer::Interference>(analysis);
  explorer::StubbornSets sets(interference);
  const auto stepper = system.stepper();
  Graph graph;
  for (const State& state : states) {
    const std::size_t id = graph.successors.size();
    const explorer::Expansion expansion = stepper->expand(lts::States(lts::StateView(state)));
    std::vector<explorer::StubbornSets::Successor> steps(expansion.edges.size());
    for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = {expansion.edges[i].step, expansion.successors[i]};
    const std::span<const std::uint8_t> is_chosen = sets.choose(state, steps);
    graph.successors.emplace_back();
    graph.chosen.emplace_back();
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const std::size_t to = std::ranges::lower_bound(states, lts::copy_of(expansion.successors[i])) - states.begin();
      graph.successors.back().push_back(to);
      if (is_chosen[i] != 0) graph.chosen.back().push_back(to);
      if (interference.rests_are_alike &&
          std::ranges::any_of(stepper->obligations(state, steps[i].step, {}), &explorer::Obligation::is_owed))
        graph.alike_at_rest.emplace(id, to);
    }
    if (!expansion.faults.empty()) graph.violating.insert(id);
    if ((expansion.moved[0] & explorer::Moves) == 0) graph.at_rest.push_back(id);
    note_hits(system, *stepper, state, graph);
  }
  return graph;
}

/// A chosen step leads closer to each target, or else none leads away from it; for rest, not all do.
void expect_no_detours(const Graph& graph) {
  const std::vector<int> to_violation = graph.distances_to(graph.violating);
  const auto check = [&](const std::vector<int>& distance, bool is_rest) {
    for (std::size_t from = 0; from < distance.size(); ++from) {
      const bool another_will_do = &distance != &to_violation && to_violation[from] != never;
      if (distance[from] == 0 || distance[from] == never || another_will_do) continue;
      std::set<int> after;
      for (const std::size_t to : graph.chosen[from]) after.insert(distance[to]);
      RC_ASSERT(*after.begin() < distance[from] || (is_rest ? *after.begin() : *after.rbegin()) == distance[from]);
    }
  };
  check(to_violation, false);
  for (const auto& [instance, states] : graph.meeting) check(graph.distances_to(states), false);
  for (std::size_t i = 0; i < std::min<std::size_t>(graph.at_rest.size(), 20); ++i)
    check(graph.distances_to(graph.rests_like(graph.at_rest[i])), true);
}

void expect_same_verdict(const ir::Model& model) {
  test::Settings settings{.symmetry = !test::one_in(3), .deadlock = test::one_in(2)};
  const Verdict plain = test::check(model, settings);
  settings.por = Por::On;
  Verdict reduced = test::check(model, settings);
  settings.threads = 3;
  RC_ASSERT(test::full_answer(test::check(model, settings)) == test::full_answer(reduced));
  RC_ASSERT(reduced.counts.states <= plain.counts.states);
  std::erase_if(reduced.assumptions,
                [](const std::string& text) { return text.find("partial-order") != std::string::npos; });
  reduced.counts = plain.counts;
  RC_ASSERT(test::full_answer(reduced) == test::full_answer(plain));
}

void expect_sound(const ir::Model& model) {
  const Graph graph = graph_of(model);
  RC_TAG(graph.successors.empty() ? "not tried" : graph.chosen == graph.successors ? "not reduced" : "reduced");
  if (graph.successors.empty()) return;
  expect_no_detours(graph);
  expect_same_verdict(model);
}

std::string logged(const std::string& text) {
  RC_LOG(text);
  return text;
}

RC_GTEST_PROP(PartialOrder, IsSoundOnNodes, ()) { expect_sound(*test::read_weft(logged(test::random_nodes()))); }
RC_GTEST_PROP(PartialOrder, IsSoundOnThreads, ()) { expect_sound(*test::read_weft(logged(test::random_threads()))); }
RC_GTEST_PROP(PartialOrder, IsSoundOnAnyWeft, ()) { expect_sound(*test::read_weft(logged(test::random_weft()))); }
RC_GTEST_PROP(PartialOrder, IsSoundOnMurphi, ()) { expect_sound(*test::read_murphi(logged(test::random_murphi()))); }

Verdict reduced(const std::string& text, Por por = Por::On) {
  return test::check(*test::read_weft(text), {.engine = lang::EngineChoice::Auto, .deadlock = true, .por = por});
}

constexpr const char* counters =
    "var n: [0..5]0..6\nrule count(i: 0..5) when n[i] < 6 { n[i] += 1 }\nfinal over: true\n";

TEST(PartialOrder, RunsIndependentStepsInOneOrder) {
  for (const Por por : {Por::On, Por::Auto}) {
    const Verdict verdict = reduced(counters, por);
    EXPECT_EQ(test::summary(verdict), "verified 37 36");
    EXPECT_THAT(verdict.assumptions, Contains("partial-order reduction"));
  }
}

TEST(PartialOrder, ReducesThreadsWhoseLoopsMightSpin) {
  const std::string model = R"(var n: [0..5]0..3
    thread T[me: 0..5] { while n[me] < 3 { n[me] += 1 } }
    final counted: sum(n) == 18)";
  EXPECT_EQ(test::summary(reduced(model)), "verified 61 60");
}

TEST(PartialOrder, LeavesASmallSearchAloneUnlessAsked) {
  const std::string small = "var n: [0..1]0..2\nrule count(i: 0..1) when n[i] < 2 { n[i] += 1 }\nfinal over: true\n";
  EXPECT_EQ(test::summary(reduced(small, Por::Auto)), "verified 9 12");
  EXPECT_EQ(test::summary(reduced(small, Por::On)), "verified 5 4");
}

TEST(PartialOrder, IsNotMisledByASlowStart) {
  const test::Weft::Result result = test::run_weft({"check", "bench/german.m", "--symmetry", "off"});
  EXPECT_THAT(result.out, testing::AllOf(HasSubstr("22,031,028 states"), HasSubstr("too little to pay")));
}

TEST(PartialOrder, DoesNotPutOffAStepRoundACycle) {
  const std::string model = "var a: bool\nvar b: 0..1\nrule spin { a = not a }\nrule fail { b += 1 }\n";
  EXPECT_EQ(test::summary(reduced(model)), "range 2");
}

TEST(PartialOrder, MindsWhatAPropertyAssumes) {
  const auto model = test::read_murphi(R"(var x, y: 0..1; function ok(): boolean; begin assume y = 0; return x = 0 end;
    startstate x := 0; y := 0 end; rule y = 0 ==> y := 1 end; rule x = 0 ==> x := 1 end; invariant ok())");
  EXPECT_EQ(test::summary(test::check(*model, {.por = Por::On})), "invariant 1");
}

TEST(PartialOrder, StillShowsTheShortestTrace) {
  const Verdict verdict = reduced(std::string(counters) + "invariant low: n[5] < 2\n");
  EXPECT_EQ(test::summary(verdict), "invariant 2");
  EXPECT_TRUE(verdict.violation && verdict.violation->shortest);
}

TEST(PartialOrder, KeepsTheLongerTraceIfTheSecondSearchHitsALimit) {
  const auto model = test::read_weft(
      "var n: [0..11]0..6\nrule count(i: 0..11) when n[i] < 6 { n[i] += 1 }\ninvariant low: n[10] < 6 or n[11] < 6\n");
  lang::ModelSystem system(*model, {});
  explorer::Control control;
  const Verdict verdict = check(system, {.max_memory = 8U << 20U, .por = Por::On}, control);
  EXPECT_EQ(test::summary(verdict), "invariant 72");
  EXPECT_EQ(verdict.limit, explorer::Limit::Memory);
  EXPECT_TRUE(verdict.violation && !verdict.violation->shortest);
}

TEST(PartialOrder, SaysWhyItIsOff) {
  const auto reason = [](const std::string& more) { return reduced(counters + more + "\n").assumptions; };
  EXPECT_THAT(reason("possible back: n[0] == 6"), Contains("no partial-order reduction: back depends on all the runs"));
  EXPECT_THAT(reason("liveness ends: eventually n[0] == 6"), Contains(HasSubstr("ends depends on all the runs")));
  EXPECT_THAT(reason("constraint n[0] < 2"), Contains(HasSubstr("a constraint cuts runs")));
  EXPECT_THAT(reason("ghost var last: 0..5\nrule note(i: 0..5) { last = (last + sum(x for x in n) + i) % 6 }"),
              Contains(HasSubstr("too little to pay")));
  const auto ranked = test::read_murphi(
      "var x: boolean; startstate x := true end; rule 1 x ==> x := false end; rule 2 true ==> x := true end");
  EXPECT_THAT(test::check(*ranked, {.por = Por::On}).assumptions, Contains(HasSubstr("rules have priorities")));
}

}  // namespace
}  // namespace weft::properties
