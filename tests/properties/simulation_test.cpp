#include "properties/explore/simulation.h"

#include <gtest/gtest.h>

#include "properties/explore/state_graph.h"
#include "support/checking.h"
#include "support/random_graph.h"

namespace weft::properties {
namespace {

using test::between;

TEST(Simulation, FindsOnlyRealRunsAndTheSameOnAnyThreads) {
  EXPECT_TRUE(rc::check([] {
    test::GraphSystem graph = test::random_graph();
    const test::GraphSystem::Vertex bad = between(0, static_cast<int>(graph.successors.size()) - 1);
    graph.add(lts::Property::Kind::Invariant, {bad});
    const SimulationOptions options{.seed = static_cast<std::uint64_t>(between(0, 999)), .runs = 40, .depth = 30};
    const auto on = [&](std::size_t threads) {
      explorer::Control control;
      return simulate({graph, {.threads = threads, .deadlock = false}, control}, options);
    };
    const Simulation result = on(1);
    RC_ASSERT(test::full_answer(on(3).verdict) == test::full_answer(result.verdict));
    RC_ASSERT(result.verdict.outcome != Outcome::Verified);
    if (!result.verdict.violation) return;

    std::vector<test::GraphSystem::Vertex> run;
    for (const TraceStep& step : result.verdict.violation->trace)
      run.push_back(std::get<std::uint64_t>(step.state.value_or(lts::Datum{}).scalar));
    RC_ASSERT(std::ranges::count(graph.initial, run.front()) > 0);
    for (std::size_t i = 1; i < run.size(); ++i)
      RC_ASSERT(std::ranges::count(graph.successors[run[i - 1]], run[i]) > 0);
    RC_ASSERT(run.back() == bad);
    // All steps of a GraphSystem are the same one, so shortening can reach the shortest.
    RC_ASSERT(run.size() - 1 == test::distances(graph, {run.front()}).at(bad));
  }));
}

TEST(StateGraph, HasEachReachableStateAtItsDistance) {
  EXPECT_TRUE(rc::check([] {
    test::GraphSystem graph = test::random_graph();
    const auto distance = test::distances(graph, graph.initial);
    const std::size_t most = between(1, 70);
    explorer::Control control;
    const StateGraph drawn = state_graph({graph, {.threads = 1}, control}, most);
    RC_ASSERT(drawn.nodes.size() == std::min(most, distance.size()));
    RC_ASSERT(drawn.complete == (most >= distance.size()));
    for (std::size_t i = 0; i < drawn.nodes.size(); ++i) {
      const auto vertex = std::get<std::uint64_t>(drawn.nodes[i].state.scalar);
      const auto steps = std::ssize(graph.successors[vertex]) - std::ranges::count(graph.successors[vertex], vertex);
      RC_ASSERT(drawn.nodes[i].depth == distance.at(vertex));
      RC_ASSERT(drawn.nodes[i].complete == (std::ranges::count(drawn.edges, i, &StateGraph::Edge::from) == steps));
      RC_ASSERT(drawn.nodes[i].failures.empty() == (steps > 0));
    }
  }));
}

}  // namespace
}  // namespace weft::properties
