// What tiny models do not reach: components that threads share, pruning, and fairness that no language has yet.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <memory>
#include <random>
#include <string>
#include <vector>

#include "properties/check.h"
#include "support/checking.h"
#include "support/graph_system.h"
#include "support/random.h"
#include "support/random_graph.h"

namespace weft::properties {
namespace {

using Connective = lts::Formula::Kind;
using Strength = explorer::Obligation::Strength;
using test::GraphSystem;

lts::Formula formula(Connective kind, std::vector<lts::Formula> operands, std::uint32_t atom = 0) {
  return {
      .kind = kind, .atom = atom, .operands = std::move(operands), .text = std::make_shared<const std::string>("f")};
}

lts::Formula again_and_again(std::uint32_t atom) {
  return formula(Connective::Always, {formula(Connective::Eventually, {formula(Connective::Atom, {}, atom)})});
}

Verdict check_graph(GraphSystem& graph, std::size_t threads) {
  explorer::Control control;
  return check(graph, {.threads = threads, .deadlock = false}, control);
}

/// Two vertices are visited again and again exactly if they are in one component.
TEST(Temporal, FindsTheSameComponentsOnAnyThreads) {
  constexpr std::size_t vertices = 30'000;
  int violations = 0;
  for (unsigned seed = 0; seed < 12; ++seed) {
    std::mt19937 random(seed);
    GraphSystem graph;
    graph.successors.resize(vertices);
    // The chain reaches every vertex. Long jumps make one giant component, and short ones many.
    const std::size_t reach = seed % 2 == 0 ? vertices : 6;
    for (std::size_t from = 0; from + 1 < vertices; ++from) {
      graph.successors[from] = {from + 1};
      if (random() % 2 == 0) graph.successors[from].push_back(from - std::min<std::size_t>(from, random() % reach));
    }
    const GraphSystem::Vertex first = random() % (vertices - 20);
    const GraphSystem::Vertex second = seed % 4 == 0 ? vertices - 1 : first + 1 + (random() % 12);
    graph.atoms = {{first}, {second}};
    graph.add(formula(Connective::Not, {formula(Connective::And, {again_and_again(0), again_and_again(1)})}));

    const bool fails = test::distances(graph, {second}).contains(first);
    violations += fails ? 1 : 0;
    const Verdict shared = check_graph(graph, 4);
    ASSERT_EQ(shared.outcome, fails ? Outcome::Violated : Outcome::Verified) << seed;
    ASSERT_EQ(test::full_answer(shared), test::full_answer(check_graph(graph, 1))) << seed;
  }
  EXPECT_GT(violations, 2);
  EXPECT_LT(violations, 10);
}

/// The run can leave for the goal by either of two constraints, or go round a self-loop.
TEST(Temporal, TakesASelfLoopForTheTurnOfEachOfItsConstraints) {
  const auto outcome = [](const std::vector<explorer::Obligation>& of_the_loop) {
    GraphSystem graph;
    graph.successors = {{0, 1}, {}};
    graph.fairness = {{{0, 0}, of_the_loop}, {{0, 1}, {{Strength::Weak, 0}, {Strength::Strong, 1}}}};
    graph.atoms = {{1}};
    graph.add(again_and_again(0));
    return check_graph(graph, 1).outcome;
  };
  EXPECT_EQ(outcome({{Strength::Weak, 0}}), Outcome::Verified);
  EXPECT_EQ(outcome({{Strength::Weak, 1}}), Outcome::Verified);
  EXPECT_EQ(outcome({{Strength::Weak, 0}, {Strength::Weak, 1}}), Outcome::Violated);
}

TEST(Temporal, IsVacuousWhereACutRunWaitsForWhatNoStateHas) {
  const auto outcome = [](const std::string& property) {
    return test::check(
               *test::read_weft("var x: 0..3\nrule up when x < 3 { x += 1 }\nconstraint x < 2\nliveness p" + property))
        .outcome;
  };
  for (const char* waits : {": x == 0 implies eventually x == 3", "(i: 2..3): i != 2 implies (x == 1 ~> x == i)",
                            ": always (x == 1 implies (x == 2 ~> x == 3))", ": (eventually x == 3) until x == 2"})
    EXPECT_EQ(outcome(waits), Outcome::Incomplete) << waits;
  for (const char* does_not :
       {": x == 1 implies eventually x == 3", ": (eventually x == 3) or eventually x == 1", ": x < 3 unless x == 3"})
    EXPECT_EQ(outcome(does_not), Outcome::Verified) << does_not;
}

/// Processes that go round their own phases, and wait for each other in them.
std::string random_processes() {
  std::string text = "type Id = 0..2\nvar phase: [Id]0..3\nvar flag: [Id]bool\n";
  for (int from = 0; from < 4; ++from) {
    for (int ways = test::one_in(4) ? 2 : 1; ways > 0; --ways) {
      const int to = ways == 1 ? (from + 1) % 4 : test::between(0, 3);
      text +=
          fmt::format("{} rule r{}_{}(i: Id) when phase[i] == {} {} {{ phase[i] = {}; {} }}\n",
                      test::one_of<std::string>({"", "", "", "strong", "strong", "optional"}), from, ways, from,
                      test::one_of<std::string>({"", "", "and not flag[(i + 1) % 3]", "and phase[(i + 2) % 3] != 2"}),
                      to, test::one_of<std::string>({"", "flag[i] = true", "flag[i] = false", "flag[i] = false"}));
    }
  }
  return text;
}

/// One instance alone is not pruned.
RC_GTEST_PROP(Temporal, PrunesNothingThatAnInstanceAloneFinds, ()) {
  const std::string model = random_processes();
  const auto form = test::one_of<std::string>(
      {"always eventually phase[{0}] == 2", "phase[{0}] == 1 ~> phase[{0}] == 0", "eventually always phase[{0}] != 3"});
  RC_LOG() << model << form;
  const auto holds = [&](const std::string& head, const std::string& who) {
    const std::string text = fmt::format("{}liveness p{}: {}", model, head, fmt::format(fmt::runtime(form), who));
    return test::check(*test::read_weft(text)).outcome == Outcome::Verified;
  };
  RC_ASSERT(holds("(i: Id)", "i") == (holds("", "0") && holds("", "1") && holds("", "2")));
}

}  // namespace
}  // namespace weft::properties
