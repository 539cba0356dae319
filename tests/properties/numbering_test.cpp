// No answer may depend on the numbers that a System gives its values, nor on when its layout turns out too narrow.

#include <gmock/gmock.h>

#include <functional>
#include <numeric>
#include <random>
#include <string>

#include "explorer/refusal.h"
#include "properties/check.h"
#include "properties/explore/replay.h"
#include "properties/explore/simulation.h"
#include "properties/explore/state_graph.h"
#include "properties/explore/walk.h"
#include "reports/check/json.h"
#include "reports/check/text.h"
#include "reports/trace/itf.h"
#include "reports/trace/itf_reader.h"
#include "support/checking.h"
#include "support/numbered_graph.h"
#include "support/process.h"
#include "support/thread_communicator.h"

namespace weft::properties {
namespace {

using test::DrawnGraph;
using test::NumberedGraph;
using testing::HasSubstr;

/// Five layers of four vertices, with many ways of the same length. Three of the last layer refute the invariant.
DrawnGraph layers(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  DrawnGraph graph{.successors = std::vector<std::vector<std::size_t>>(20), .initial = {0, 1, 2, 3}};
  for (std::size_t from = 0; from < 20; ++from) {
    for (int i = 0; i < 3; ++i) graph.successors[from].push_back((((from / 4) + 1) % 5 * 4) + (random() % 4));
  }
  graph.atoms = {{17, 18, 19}};
  graph.declared = {{.name = "Safe"}};
  return graph;
}

/// The same, but these three must not recur, and the one action is fair.
DrawnGraph layers_with_a_formula(std::uint64_t seed) {
  using enum lts::Formula::Kind;
  DrawnGraph graph = layers(seed);
  const auto text = std::make_shared<const std::string>("P");
  lts::Formula formula{.text = text};
  for (const auto kind : {Not, Always, Eventually}) formula = {.kind = kind, .operands = {formula}, .text = text};
  graph.actions.resize(1);
  for (std::size_t from = 0; from < 20; ++from) graph.actions[0].arcs.emplace(from, graph.successors[from].front());
  graph.declared = {{.kind = lts::Property::Kind::Temporal,
                     .flaw = lts::Flaw::Liveness,
                     .name = "Live",
                     .formulas = std::make_shared<const std::vector<lts::Formula>>(1, formula),
                     .conditions = {{lts::ActionCondition::Kind::StrongFairness, 0}}}};
  return graph;
}

using Command = std::function<std::string(const CheckContext&)>;

/// Tries a refutation at each call of a Stepper, and two more soon after. Returns the one answer.
std::string answer_however_refuted(const DrawnGraph& graph, const Command& command, CheckOptions options = {}) {
  explorer::Control first;
  NumberedGraph plain(graph, 0);
  options.threads = 1;
  const std::string expected = command(CheckContext(plain, options, first));
  for (std::size_t call = 0; call <= plain.calls(); ++call) {
    NumberedGraph system(graph, call + 1);
    system.refuting_calls = {call, call + 9, call + 30};
    explorer::Control control;
    options.threads = 1 + (call % 2);
    EXPECT_EQ(command(CheckContext(system, options, control)), expected) << "refuted by call " << call;
    if (testing::Test::HasFailure()) break;
  }
  return expected;
}

std::string checked(const CheckContext& context) { return test::full_answer(check(context)); }

TEST(Numbering, LeavesTheAnswerOfACheckAlone) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    EXPECT_THAT(answer_however_refuted(layers(seed), checked, {.all = true}), HasSubstr(R"("steps":4)"));
    EXPECT_THAT(answer_however_refuted(layers(seed), checked, {.max_depth = 4}), HasSubstr(R"("steps":4)"));
    EXPECT_THAT(answer_however_refuted(layers_with_a_formula(seed), checked), HasSubstr(R"("loop":)"));
  }
}

TEST(Numbering, LeavesRandomRunsAlone) {
  const Command simulated = [](const CheckContext& context) {
    return test::full_answer(simulate(context, {.seed = 5, .runs = 3, .depth = 12}).verdict);
  };
  for (std::uint64_t seed = 0; seed < 4; ++seed)
    EXPECT_THAT(answer_however_refuted(layers(seed), simulated), HasSubstr(R"("property":"Safe")"));
}

TEST(Numbering, LeavesGraphsWalksAndReplaysAlone) {
  const Command drawn = [](const CheckContext& context) { return reports::to_json(state_graph(context, 12)); };
  EXPECT_THAT(answer_however_refuted(layers(0), drawn), HasSubstr(R"("states":12)"));

  const Command walked = [](const CheckContext& context) {
    Walk walk(context);
    while (!walk.verdict().violation) walk.take(walk.steps() % walk.options());
    return test::full_answer(walk.verdict());
  };
  EXPECT_THAT(answer_however_refuted(layers(0), walked), HasSubstr(R"("property":"Safe")"));

  for (const DrawnGraph& graph : {layers(0), layers_with_a_formula(0)}) {
    NumberedGraph system(graph, 0);
    explorer::Control control;
    const auto saved = reports::read_itf(Source("t.json", reports::to_itf({.verdict = check(system, {}, control)})));
    const Command replayed = [&](const CheckContext& context) {
      return test::full_answer(replay(context, saved.run).verdict);
    };
    EXPECT_THAT(answer_however_refuted(graph, replayed), HasSubstr(R"("verdict":"violated")"));
  }
}

TEST(Numbering, LetsNothingOfARefutedSearchThroughALimit) {
  DrawnGraph graph = layers(0);
  graph.atoms = {{}};
  for (std::size_t call = 0; call < 12; ++call) {
    NumberedGraph system(graph, 0);
    explorer::Control control;
    system.refuting_calls = {call};
    system.on_call = [&](std::size_t number) {
      control.stop(number == call + 1 ? explorer::Limit::Time : explorer::Limit::None);
    };
    const Verdict verdict = check(system, {.threads = 1}, control);
    EXPECT_EQ(verdict.outcome, Outcome::Incomplete) << call;
    EXPECT_THAT(verdict.assumptions, testing::IsEmpty()) << call;
  }
}

TEST(Numbering, IsSavedInACheckpoint) {
  const DrawnGraph graph = layers(1);
  const test::Scratch scratch;
  CheckOptions options{.threads = 2, .max_depth = 2, .scale = {.checkpoint = scratch.path("saved")}};
  const auto run = [&](std::uint64_t seed, std::set<std::size_t> refuting_calls) {
    NumberedGraph system(graph, seed);
    system.refuting_calls = std::move(refuting_calls);
    explorer::Control control;
    return check(system, options, control);
  };
  EXPECT_EQ(run(1, {0, 4}).limit, explorer::Limit::Depth);
  options.max_depth.reset();
  Verdict resumed = run(20, {});
  EXPECT_GT(std::exchange(resumed.storage, {}).resumed, 8);
  Verdict refuted = run(40, {2});
  refuted.storage = {};
  options.scale = {};
  EXPECT_EQ(test::full_answer(resumed), test::full_answer(run(60, {})));
  EXPECT_EQ(test::full_answer(refuted), test::full_answer(resumed));
}

std::string refusal_of(const DrawnGraph& graph, const CheckOptions& options, Environment environment = {}) {
  NumberedGraph system(graph, 0);
  explorer::Control control;
  try {
    return test::summary(check(system, options, control, std::move(environment)));
  } catch (const explorer::Refusal& refusal) {
    return refusal.what();
  }
}

TEST(Numbering, IsRefusedOnSeveralRanks) {
  test::ThreadCommunicator::launch(2, [](explorer::Communicator& comm) {
    EXPECT_THAT(refusal_of(layers(0), {}, {&comm}), HasSubstr("does not run on several ranks"));
  });
}

TEST(Numbering, TakesManyInitialStatesOnAllThreads) {
  constexpr std::size_t count = 10'000;
  DrawnGraph graph{.successors = std::vector<std::vector<std::size_t>>(count + 1, {count})};
  graph.initial.resize(count);
  std::iota(graph.initial.begin(), graph.initial.end(), 0);
  graph.atoms = {{count}};
  graph.declared = {{.name = "Safe"}};
  NumberedGraph system(graph, 0);
  explorer::Control control;
  const Verdict verdict = check(system, {.threads = 3}, control);
  EXPECT_EQ(verdict.counts.states, count + 1);
  EXPECT_THAT(reports::to_text({.verdict = verdict}, {}), HasSubstr("  0  Init    v = 0\n  1  Step1   v = 10000\n"));
}

TEST(Numbering, LetsStatisticsTellOfSlowParts) {
  const DrawnGraph graph = layers(0);
  NumberedGraph system(graph, 0);
  explorer::Control control;
  const Verdict verdict = check(system, {.statistics = Detail::All}, control);
  EXPECT_THAT(reports::to_text({.verdict = verdict}, {}), HasSubstr("  slow  v has no fixed shape\n"));
  EXPECT_THAT(test::full_answer(verdict), HasSubstr(R"("slow_parts":["v has no fixed shape"])"));
}

/// 5 looks like 4. The least state that leads to that view is 2, but only 3 leads to the state that was stored.
TEST(View, TellsThePathToAState) {
  DrawnGraph graph{.successors = {{2}, {3}, {5}, {4}, {6}, {0}, {0}}, .initial = {0, 1}, .atoms = {{6}}};
  graph.declared = {{.name = "Safe"}};
  graph.view = [](std::size_t vertex) { return vertex == 5 ? 4 : vertex; };
  int violations = 0;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    NumberedGraph system(graph, seed);
    explorer::Control control;
    const Verdict verdict = check(system, {.threads = 1}, control);
    if (!verdict.violation) continue;
    ++violations;
    EXPECT_THAT(reports::to_text({.verdict = verdict}, {}),
                HasSubstr("v = 1\n  1  Step0   v = 3\n  2  Step1   v = 4\n"));
  }
  EXPECT_GT(violations, 0);
  const test::Scratch scratch;
  EXPECT_THAT(refusal_of(graph, {.scale = {.checkpoint = scratch.path("saved")}}),
              HasSubstr("does not go with a VIEW"));
}

TEST(Assumptions, AreCheckedWithoutAnyState) {
  DrawnGraph graph{.initial = {}, .has_behaviours = false};
  graph.declared = {{lts::Property::Kind::OfSteps, lts::Flaw::Assumption, "assumption"}};
  const auto text = [&](const CheckOptions& options) {
    NumberedGraph system(graph, 0);
    explorer::Control control;
    return reports::to_text({.model = "a.tla", .all = options.all, .verdict = check(system, options, control)}, {});
  };
  EXPECT_EQ(text({}), "verified  a.tla\n\n  holds  every assumption\n\n0 states, 0 transitions, 0.00 s\n");
  graph.assumption_fails = true;
  EXPECT_EQ(
      text({}),
      "violated  assumption: Enough               a.tla:3\n\n  N > 1 is false\n\n0 states, 0 transitions, 0.00 s\n");
  EXPECT_THAT(text({.all = true}), HasSubstr("  fails  every assumption, before the first state\n"));
  EXPECT_THAT(text({.only = {"overflow"}}), HasSubstr("violated"));
}

}  // namespace
}  // namespace weft::properties
