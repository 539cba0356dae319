#include "properties/check.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <set>
#include <stdexcept>
#include <tuple>

#include "support/checking.h"
#include "support/random_graph.h"
#include "support/random_murphi.h"

namespace weft::properties {
namespace {

using test::GraphSystem;
using Kind = lts::Property::Kind;
using Vertex = GraphSystem::Vertex;

Verdict run(GraphSystem& graph, const CheckOptions& options = {.threads = 1}) {
  explorer::Control control;
  return check(graph, options, control);
}

std::set<Vertex> some_vertices(const GraphSystem& graph, int most) {
  std::set<Vertex> vertices;
  for (int i = test::between(0, most); i > 0; --i)
    vertices.insert(test::between(0, static_cast<int>(graph.successors.size()) - 1));
  return vertices;
}

/// Straight from the definitions, for an invariant, a cover and a liveness property in that order.
std::string expected_summary(const GraphSystem& graph, bool deadlock) {
  const auto reached = test::distances(graph, graph.initial);
  std::set<std::tuple<std::size_t, int, std::string>> unsafe;
  std::set<std::size_t> trapped;
  std::size_t transitions = 0;
  bool covered = false;
  for (const auto& [vertex, depth] : reached) {
    const std::vector<Vertex>& next = graph.successors[vertex];
    transitions += next.size();
    if (graph.hits[0].contains(vertex)) unsafe.emplace(depth, 0, "invariant");
    if (graph.failing.contains(vertex)) {
      unsafe.emplace(depth + 1, 1, "error");
    } else if (deadlock && std::ranges::count(next, vertex) == std::ssize(next)) {
      unsafe.emplace(depth, 2, "deadlock");
    }
    covered = covered || graph.hits[1].contains(vertex);
    const auto ahead = test::distances(graph, {vertex});
    if (std::ranges::none_of(graph.hits[2], [&](Vertex goal) { return ahead.contains(goal); })) trapped.insert(depth);
  }
  if (!unsafe.empty()) return fmt::format("{} {}", std::get<2>(*unsafe.begin()), std::get<0>(*unsafe.begin()));
  if (!covered) return "cover 0";
  if (!trapped.empty()) return fmt::format("liveness {}", *trapped.begin());
  return fmt::format("verified {} {}", reached.size(), transitions);
}

RC_GTEST_PROP(Check, AgreesWithTheDefinitionsOnRandomGraphs, ()) {
  GraphSystem graph = test::random_graph();
  const int faults = test::one_of({0, 0, 2});
  graph.failing = some_vertices(graph, faults);
  graph.add(Kind::Invariant, some_vertices(graph, faults));
  graph.add(Kind::Reachable, some_vertices(graph, 20));
  graph.add(Kind::Possible, some_vertices(graph, 30));
  const bool deadlock = test::one_in(3);
  const Verdict verdict = run(graph, {.threads = static_cast<std::size_t>(test::between(1, 4)), .deadlock = deadlock});
  RC_TAG(test::summary(verdict).substr(0, 5));
  RC_ASSERT(test::summary(verdict) == expected_summary(graph, deadlock));
}

RC_GTEST_PROP(Check, GivesTheSameAnswerOnAnyNumberOfThreads, ()) {
  const std::string text = test::random_murphi();
  RC_LOG(text);
  const auto model = test::read_murphi(text);
  constexpr std::size_t most = 5000;
  RC_PRE(test::reachable_states(*model, most).size() < most);
  test::Settings settings{.symmetry = test::one_in(2), .deadlock = test::one_in(4)};
  const std::string alone = test::full_answer(test::check(*model, settings));
  settings.threads = test::between(2, 5);
  RC_ASSERT(test::full_answer(test::check(*model, settings)) == alone);
}

TEST(Check, GivesTheSameTraceWhenThreadsRaceThroughWideLevels) {
  const auto model = test::read_murphi(R"(
    var bit: array [0..15] of boolean;
    function raised(): 0..16; var n: 0..16;
    begin n := 0; for i: 0..15 do if bit[i] then n := n + 1 end end; return n end;
    startstate clear bit end;
    ruleset i: 0..15 do rule bit[i] := !bit[i] end end;
    invariant raised() < 10)");
  const Verdict alone = test::check(*model, {.engine = lang::EngineChoice::Native});
  EXPECT_EQ(test::summary(alone), "invariant 10");
  for (const std::size_t threads : {2, 3, 8}) {
    EXPECT_EQ(test::full_answer(test::check(*model, {.engine = lang::EngineChoice::Native, .threads = threads})),
              test::full_answer(alone));
  }
}

TEST(Check, PrefersADeadlockToALongerTraceFoundInTheSameLevel) {
  GraphSystem graph;
  graph.successors = {{1, 2}, {3}, {}, {0}};
  graph.add(Kind::Invariant, {3});
  EXPECT_EQ(test::summary(run(graph)), "deadlock 1");
}

TEST(Check, ACounterexampleThatDoesNotReplayIsNoVerdict) {
  GraphSystem graph;
  graph.successors = {{1}, {0}};
  graph.true_successors = {{0}, {0}};
  graph.add(Kind::Invariant, {1});
  EXPECT_THROW(run(graph), std::logic_error);
}

TEST(Check, IsNeverVerifiedAfterAStop) {
  GraphSystem graph;
  graph.successors = {{1}, {0}};
  graph.add(Kind::Invariant, {});
  explorer::Control control;
  control.stop(explorer::Limit::Interrupt);
  const Verdict verdict = check(graph, {}, control);
  EXPECT_EQ(verdict.outcome, Outcome::Incomplete);
  EXPECT_EQ(verdict.properties.front().outcome, Outcome::Incomplete);
}

TEST(Check, IsRightOrIncompleteUnderEveryMemoryLimit) {
  GraphSystem ring;
  constexpr Vertex size = 500;
  for (Vertex vertex = 0; vertex < size; ++vertex) ring.successors.push_back({(vertex + 1) % size, vertex * 2 % size});
  ring.add(Kind::Possible, {0});
  std::set<std::string> answers;
  for (std::size_t bytes = 1; bytes < 200'000; bytes += 499) {
    const Verdict verdict = run(ring, {.threads = 2, .max_memory = bytes});
    answers.insert(verdict.limit == explorer::Limit::Memory && verdict.outcome == Outcome::Incomplete
                       ? "out"
                       : test::summary(verdict));
  }
  EXPECT_EQ(answers, (std::set<std::string>{"out", "verified 500 1000"}));
}

}  // namespace
}  // namespace weft::properties
