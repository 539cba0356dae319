#include "properties/traces/minimize_switches.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>

#include "support/checking.h"
#include "support/random.h"

namespace weft::properties {
namespace {

using test::between;

/// Threads of straight code, so that each interleaving has the same steps.
std::string random_threads() {
  std::string text = "atomic var v: [0..3]0..3\n";
  for (int thread = between(2, 3); thread > 0; --thread) {
    text += fmt::format("thread T{} {{\n", thread);
    for (int step = between(1, 4); step > 0; --step)
      text += fmt::format("atomic {{ v[{}] = (2 * v[{}] + {}) % 4 }}\n", between(0, 3), between(0, 3), between(0, 3));
    text += "}\n";
  }
  return text;
}

std::vector<Move> moves_from(explorer::Replayer& model, const lts::State& state) {
  const explorer::Expansion next = state.empty() ? model.start() : model.expand(lts::States(state));
  std::vector<Move> moves(next.edges.size());
  for (std::size_t i = 0; i < moves.size(); ++i) moves[i] = {next.edges[i].step, lts::copy_of(next.successors[i])};
  return moves;
}

/// Over all ways from `state` to `goal`; a first step counts as a switch.
std::size_t fewest_switches(explorer::Replayer& model, const lts::State& state, const lts::State& goal,
                            const std::string& last, std::map<std::pair<lts::State, std::string>, std::size_t>& known) {
  if (state == goal) return 0;
  const auto [entry, is_new] = known.try_emplace({state, last}, 1000);
  for (const Move& move : is_new ? moves_from(model, state) : std::vector<Move>{}) {
    const std::string actor = model.name_step(state, move.step).actor;
    entry->second =
        std::min(entry->second, (actor == last ? 0 : 1) + fewest_switches(model, move.to, goal, actor, known));
  }
  return entry->second;
}

TEST(MinimizeSwitches, FindsTheFewestSwitchesThatLeadToTheSameState) {
  EXPECT_TRUE(rc::check([] {
    const auto source = test::read_weft(random_threads());
    lang::ModelSystem system(*source, {lang::EngineChoice::Interpret, false});
    const std::unique_ptr<explorer::Replayer> model = system.replayer();
    Path path;
    for (auto moves = moves_from(*model, {}); !moves.empty(); moves = moves_from(*model, path.back().to))
      path.push_back(test::one_of(moves));
    const Path tangled = path;

    minimize_switches(*model, path, std::nullopt);
    RC_ASSERT(path.size() == tangled.size());
    RC_ASSERT(path.back().to == tangled.back().to);
    std::size_t switches = 0;
    std::string last;
    for (std::size_t i = 1; i < path.size(); ++i) {
      const auto is_it = [&](const Move& move) { return move.step == path[i].step && move.to == path[i].to; };
      RC_ASSERT(std::ranges::any_of(moves_from(*model, path[i - 1].to), is_it));
      const std::string actor = model->name_step(path[i - 1].to, path[i].step).actor;
      switches += std::exchange(last, actor) == actor ? 0 : 1;
    }
    std::map<std::pair<lts::State, std::string>, std::size_t> known;
    RC_ASSERT(switches == fewest_switches(*model, path.front().to, path.back().to, "", known));
  }));
}

}  // namespace
}  // namespace weft::properties
