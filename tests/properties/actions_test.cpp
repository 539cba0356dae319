// Liveness under conditions on actions, against an oracle that tries every set of arcs as a loop.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "properties/check.h"
#include "properties/explore/replay.h"
#include "reports/trace/itf.h"
#include "reports/trace/itf_reader.h"
#include "support/checking.h"
#include "support/numbered_graph.h"
#include "support/random.h"

namespace weft::properties {
namespace {

using Condition = lts::ActionCondition::Kind;
using test::DrawnGraph;
using Vertices = std::set<std::size_t>;

/// The formulas, of the atoms P and Q.
enum class Shape : std::uint8_t { False, AlwaysP, EventuallyP, AgainAndAgainP, LastinglyP, PLeadsToQ, PAndQ };

lts::Formula formula_of(Shape shape) {
  using enum lts::Formula::Kind;
  const auto make = [](lts::Formula::Kind kind, std::vector<lts::Formula> operands, std::uint32_t atom = 0) {
    return lts::Formula{kind, false, atom, std::move(operands), std::make_shared<const std::string>("P")};
  };
  const lts::Formula p = make(Atom, {});
  const lts::Formula q = make(Atom, {}, 1);
  switch (shape) {
    case Shape::False: return make(Or, {});
    case Shape::AlwaysP: return make(Always, {p});
    case Shape::EventuallyP: return make(Eventually, {p});
    case Shape::AgainAndAgainP: return make(Always, {make(Eventually, {p})});
    case Shape::LastinglyP: return make(Eventually, {make(Always, {p})});
    case Shape::PLeadsToQ: return make(Always, {make(Implies, {p, make(Eventually, {q})})});
    case Shape::PAndQ: break;
  }
  return make(And, {make(Always, {p}), make(Eventually, {q})});
}

void claim(DrawnGraph& graph, const std::string& name, Shape shape, std::vector<lts::ActionCondition> conditions) {
  graph.declared.push_back({.kind = lts::Property::Kind::Temporal,
                            .flaw = lts::Flaw::Liveness,
                            .name = name,
                            .instances = 2,
                            .formulas = std::make_shared<const std::vector<lts::Formula>>(1, formula_of(shape)),
                            .conditions = std::move(conditions)});
}

class LoopOracle {
 public:
  LoopOracle(const DrawnGraph& graph, std::span<const lts::ActionCondition> conditions)
      : graph_(graph), conditions_(conditions) {
    for (std::size_t from = 0; from < graph.successors.size(); ++from) {
      all_.insert(from);
      for (const std::size_t to : graph.successors[from]) arcs_.emplace_back(from, to);
      if (meets_conditions({from}, {})) loops_.insert({from});
    }
    for (std::size_t bits = 1; bits < std::size_t{1} << arcs_.size(); ++bits) try_loop(bits);
  }

  bool refutes(Shape shape) const {
    const Vertices& p = graph_.atoms[0];
    const Vertices start(graph_.initial.begin(), graph_.initial.end());
    const Vertices reached = reach(start, all_, arcs_);
    switch (shape) {
      case Shape::False: return comes_to_loop(start, all_);
      case Shape::AlwaysP: return comes_to_loop(without(reached, p), all_);
      case Shape::EventuallyP: return comes_to_loop(start, without(all_, p));
      case Shape::AgainAndAgainP: return comes_to_loop(reached, without(all_, p));
      case Shape::LastinglyP:
        return std::ranges::any_of(loops_, [&](const Vertices& loop) {
          return std::ranges::includes(reached, loop) && !without(loop, p).empty();
        });
      case Shape::PLeadsToQ: return comes_to_loop(without(reached, without(all_, p)), without(all_, graph_.atoms[1]));
      case Shape::PAndQ: break;
    }
    return refutes(Shape::AlwaysP) || comes_to_loop(start, without(all_, graph_.atoms[1]));
  }

  /// Returns the steps to the nearest state without P from which a run goes on.
  std::optional<std::size_t> shortest_prefix() const {
    Vertices near(graph_.initial.begin(), graph_.initial.end());
    for (std::size_t steps = 0; steps < all_.size(); ++steps) {
      if (comes_to_loop(without(near, graph_.atoms[0]), all_)) return steps;
      for (const std::size_t from : Vertices(near))
        near.insert(graph_.successors[from].begin(), graph_.successors[from].end());
    }
    return std::nullopt;
  }

 private:
  using Arcs = std::vector<DrawnGraph::Arc>;

  static Vertices without(Vertices some, const Vertices& others) {
    std::erase_if(some, [&](std::size_t each) { return others.contains(each); });
    return some;
  }

  static Vertices reach(const Vertices& start, const Vertices& within, const Arcs& arcs) {
    Vertices found = without(start, without(start, within));
    for (std::size_t before = 0; std::exchange(before, found.size()) != found.size();) {
      for (const auto& [from, to] : arcs) {
        if (found.contains(from) && within.contains(to)) found.insert(to);
      }
    }
    return found;
  }

  bool comes_to_loop(const Vertices& start, const Vertices& within) const {
    const Vertices found = reach(start, within, arcs_);
    return std::ranges::any_of(loops_, [&](const Vertices& loop) { return std::ranges::includes(found, loop); });
  }

  void try_loop(std::size_t bits) {
    Arcs arcs;
    Vertices loop;
    for (std::size_t i = 0; i < arcs_.size(); ++i) {
      if (((bits >> i) & 1U) == 0) continue;
      arcs.push_back(arcs_[i]);
      loop.insert({arcs_[i].first, arcs_[i].second});
    }
    const auto reaches_all = [&](std::size_t from) { return reach({from}, loop, arcs) == loop; };
    if (std::ranges::all_of(loop, reaches_all) && meets_conditions(loop, arcs)) loops_.insert(loop);
  }

  bool meets_conditions(const Vertices& loop, const Arcs& arcs) const {
    return std::ranges::all_of(conditions_, [&](lts::ActionCondition each) {
      const auto enables = [&](std::size_t from) { return graph_.enables(each.action, from); };
      if (std::ranges::any_of(arcs, [&](const auto& arc) { return graph_.actions[each.action].arcs.contains(arc); }))
        return each.kind != Condition::FinitelyOften;
      if (each.kind == Condition::WeakFairness) return !std::ranges::all_of(loop, enables);
      if (each.kind == Condition::StrongFairness) return std::ranges::none_of(loop, enables);
      return each.kind == Condition::FinitelyOften;
    });
  }

  const DrawnGraph& graph_;
  std::span<const lts::ActionCondition> conditions_;
  Vertices all_;
  Arcs arcs_;
  std::set<Vertices> loops_;  ///< where a run that meets the conditions can stay
};

Vertices some_vertices(std::size_t size, int rarity) {
  Vertices some;
  for (std::size_t vertex = 0; vertex < size; ++vertex) {
    if (test::one_in(rarity)) some.insert(vertex);
  }
  return some;
}

/// Its last three actions are the ones that hold of anything.
DrawnGraph graph_with_actions() {
  const int size = test::between(2, 5);
  DrawnGraph graph{.successors = std::vector<std::vector<std::size_t>>(size)};
  graph.actions.resize(test::one_in(4) ? 66 : 3);
  for (int arcs = test::between(2, 9); arcs > 0; --arcs) {
    const int from = arcs % size;
    const int to = (from + test::between(1, size - 1)) % size;
    graph.successors[from].push_back(to);
    for (DrawnGraph::Action& action : std::span(graph.actions).last(3)) {
      if (test::one_in(2)) action.arcs.emplace(from, to);
    }
  }
  for (DrawnGraph::Action& action : std::span(graph.actions).last(3)) action.also_enabled = some_vertices(size, 8);
  std::ranges::copy(some_vertices(size, 4), std::back_inserter(graph.initial));
  graph.atoms = {some_vertices(size, 2), some_vertices(size, 3)};
  return graph;
}

void add_conditions(const DrawnGraph& graph, int most, int kinds, std::vector<lts::ActionCondition>& conditions) {
  for (int i = test::between(0, most); i > 0; --i) {
    conditions.push_back({static_cast<Condition>(test::between(0, kinds - 1)),
                          static_cast<std::uint32_t>(graph.actions.size() - test::between(1, 3))});
  }
}

Verdict check_actions(const DrawnGraph& graph, std::uint64_t seed = 0, std::size_t threads = 1) {
  test::NumberedGraph system(graph, seed);
  explorer::Control control;
  return check(system, {.threads = threads, .deadlock = false, .all = true}, control);
}

Replay::Ending replay_on(const DrawnGraph& graph, const Verdict& verdict) {
  test::NumberedGraph system(graph, 7);
  explorer::Control control;
  const reports::SavedTrace saved = reports::read_itf(Source("t.json", reports::to_itf({.verdict = verdict})));
  return replay(CheckContext(system, {.threads = 1, .deadlock = false}, control), saved.run).ending;
}

RC_GTEST_PROP(Actions, AreJudgedAsTheOracleDoes, ()) {
  DrawnGraph graph = graph_with_actions();
  std::vector<lts::ActionCondition> fairness;
  add_conditions(graph, 3, 2, fairness);
  std::map<std::string, bool> fails;
  for (int i = test::between(1, 8); i > 0; --i) {
    std::vector<lts::ActionCondition> conditions = fairness;
    add_conditions(graph, 2, 4, conditions);
    const std::string name = fmt::format("p{}", std::min(i, 6));
    const auto shape = static_cast<Shape>(test::between(0, 6));
    claim(graph, name, shape, conditions);
    fails[name] = LoopOracle(graph, conditions).refutes(shape) || fails[name];
  }
  const Verdict verdict = check_actions(graph);
  RC_ASSERT(verdict.properties.size() == fails.size());
  for (const PropertyVerdict& each : verdict.properties) {
    RC_ASSERT(each.outcome == (fails.at(each.name) ? Outcome::Violated : Outcome::Verified));
    if (each.violation) RC_ASSERT(replay_on(graph, {.violation = each.violation}) == Replay::Ending::Reproduced);
  }
  const Verdict again = check_actions(graph, test::between(1, 1000), 3);
  for (std::size_t i = 0; i < fails.size(); ++i) {
    RC_ASSERT(test::full_answer({.violation = verdict.properties[i].violation}) ==
              test::full_answer({.violation = again.properties[i].violation}));
  }
  RC_ASSERT(test::full_answer(verdict) == test::full_answer(again));
}

RC_GTEST_PROP(Actions, ShowTheShortestBadPrefixThatAFairRunHas, ()) {
  DrawnGraph graph = graph_with_actions();
  std::vector<lts::ActionCondition> fairness;
  add_conditions(graph, 3, 2, fairness);
  claim(graph, "p", Shape::AlwaysP, fairness);
  const LoopOracle oracle(graph, fairness);
  const Verdict verdict = check_actions(graph);
  RC_ASSERT(oracle.shortest_prefix() == (verdict.violation ? std::optional(verdict.violation->steps()) : std::nullopt));
  RC_ASSERT(!verdict.violation.value_or(Violation{}).loop);
  RC_ASSERT(verdict.assumptions.back().starts_with("no run meets") == !oracle.refutes(Shape::False));
}

/// 0 and 1 take turns by A0 and A1, and A2 leads from 1 to the goal.
DrawnGraph turns_and_a_goal(Shape shape, std::vector<lts::ActionCondition> conditions) {
  DrawnGraph graph{.successors = {{1}, {0, 2}, {}}, .atoms = {{2}, {}}};
  graph.actions = {{.arcs = {{0, 1}}}, {.arcs = {{1, 0}}}, {.arcs = {{1, 2}}}};
  claim(graph, "p", shape, std::move(conditions));
  return graph;
}

TEST(Actions, AreNamedInTheMessage) {
  using enum lts::ActionCondition::Kind;
  const auto message = [](Shape shape, std::vector<lts::ActionCondition> conditions) {
    return check_actions(turns_and_a_goal(shape, std::move(conditions))).violation.value_or(Violation{}).flaw.message;
  };
  EXPECT_EQ(message(Shape::EventuallyP, {}),
            "P is never true\nthe run may stutter here for ever, since no fairness is assumed");
  EXPECT_EQ(message(Shape::EventuallyP, {{WeakFairness, 0}, {WeakFairness, 2}}),
            "P is never true\nthe loop is fair: it takes A0\n"
            "A2 is not taken, and need not be: it is not enabled after step 0");
  EXPECT_EQ(message(Shape::False, {{InfinitelyOften, 1}, {FinitelyOften, 2}}),
            "the run does what the property rules out\nthe run takes A1 again and again\n"
            "from step 0 on, the run never takes A2");
}

TEST(Actions, DecideWhetherASavedLoopIsStillFair) {
  using enum lts::ActionCondition::Kind;
  const Verdict weak = check_actions(turns_and_a_goal(Shape::EventuallyP, {{WeakFairness, 0}, {WeakFairness, 2}}));
  EXPECT_EQ(replay_on(turns_and_a_goal(Shape::EventuallyP, {{WeakFairness, 0}, {StrongFairness, 2}}), weak),
            Replay::Ending::Completed);
}

}  // namespace
}  // namespace weft::properties
