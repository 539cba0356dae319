// Liveness against an oracle that tries every set of states as the one that a run visits for ever.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "support/checking.h"
#include "support/random.h"

namespace weft::properties {
namespace {

constexpr int size = 6;
using Set = unsigned;  // a bit for each state
constexpr Set everything = (1U << size) - 1;

Set only(int state) { return 1U << static_cast<unsigned>(state); }
bool has(Set set, int state) { return (set & only(state)) != 0; }

struct Rule {
  std::string fairness;
  std::vector<int> next;
};
using Rules = std::vector<Rule>;

Set reach(const Rules& rules, Set from, Set within) {
  from &= within;
  for (int round = 0; round < size * size; ++round) {
    for (const Rule& rule : rules) from |= has(from, round % size) ? only(rule.next[round % size]) & within : 0;
  }
  return from;
}

bool is_served(const Rule& rule, Set loop) {
  Set enabled = 0;
  for (int state = 0; state < size; ++state) {
    if (!has(loop, state) || rule.next[state] == state) continue;
    if (has(loop, rule.next[state])) return true;
    enabled |= only(state);
  }
  return rule.fairness == "optional" || (rule.fairness == "strong" ? enabled == 0 : enabled != loop);
}

/// Can a fair run stay among these states for ever, and keep meeting one of `again`?
bool has_fair_loop(const Rules& rules, Set among, Set again) {
  for (Set loop = among; loop != 0; loop = (loop - 1) & among) {
    bool fair = (loop & again) != 0 && std::ranges::all_of(rules, [&](const Rule& r) { return is_served(r, loop); });
    for (int state = 0; state < size; ++state)
      fair = fair && (!has(loop, state) || reach(rules, only(state), loop) == loop);
    if (fair) return true;
  }
  return false;
}

std::string condition(Set set) {
  std::string text = "(false";
  for (int state = 0; state < size; ++state) text += has(set, state) ? fmt::format(" or x == {}", state) : "";
  return text + ")";
}

void check_a_system() {
  Rules rules(test::between(1, 5));
  std::string model = fmt::format("type State = 0..<{}\nvar x: State\n", size);
  for (int number = 0; Rule & rule : rules) {
    rule.fairness = test::one_of<std::string>({"", "strong", "optional"});
    for (int state = 0; state < size; ++state)
      rule.next.push_back(test::one_in(2) ? state : test::between(0, size - 1));
    model += fmt::format("{} rule r{} {{ let next: [State]State = [{}]; x = next[x] }}\n", rule.fairness, number++,
                         fmt::join(rule.next, ", "));
  }
  const Set reached = reach(rules, only(0), everything);
  const auto premise = static_cast<Set>(test::between(0, everything));
  const auto goal = static_cast<Set>(test::between(0, everything));
  const auto avoids_goal_from = [&](Set start) { return has_fair_loop(rules, reach(rules, start, ~goal), everything); };
  const auto expect = [&](const std::string& form, bool fails) {
    const std::string text = fmt::format("{}liveness p: {} {}", model, form, condition(goal));
    RC_LOG() << text << "\n";
    const Verdict verdict = test::check(*test::read_weft(text), {.threads = test::one_in(2) ? 1U : 2U});
    RC_ASSERT(verdict.outcome == (fails ? Outcome::Violated : Outcome::Verified));
  };
  expect(condition(premise) + " ~>", avoids_goal_from(reached & premise));
  expect("eventually", avoids_goal_from(only(0)));
  expect("always eventually", avoids_goal_from(reached));
  expect("eventually always", has_fair_loop(rules, reached, ~goal));
}

RC_GTEST_PROP(Liveness, AgreesWithTheDefinitionUnderMixedFairness, ()) {
  for (int systems = 0; systems < 10; ++systems) check_a_system();
}

}  // namespace
}  // namespace weft::properties
