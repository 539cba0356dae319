#include "properties/driver/por_trial.h"

#include <algorithm>
#include <random>

namespace weft::properties {
namespace {

/// Choosing a stubborn set takes several times as long as expanding a state does.
constexpr std::uint64_t least_gain = 10;

bool random_runs_end(explorer::Stepper& stepper) {
  constexpr unsigned runs = 16;
  constexpr std::size_t longest = 1000;
  const lts::States first = stepper.start().successors;
  const std::vector<lts::Word> initial(first.words().begin(), first.words().end());
  for (unsigned seed = 0; seed < runs && !first.empty(); ++seed) {
    std::mt19937 random(seed);
    lts::States next(initial.data(), first.size(), initial.size() / first.size());
    for (std::size_t steps = 0; !next.empty(); ++steps) {
      if (steps == longest) return false;
      const lts::State state = lts::copy_of(next[random() % next.size()]);
      next = stepper.expand(lts::States(lts::StateView(state))).successors;
    }
  }
  return true;
}

}  // namespace

PorTrial::PorTrial(explorer::System& system, const explorer::Interference& interference, explorer::Budget& budget,
                   std::uint64_t head_start)
    : cost_(interference.actions.size() + interference.conditions.size() + 1), head_start_(head_start) {
  search_.emplace(system, observers_, budget, control_).reduce(interference);
}

bool PorTrial::pays(std::span<const std::uint64_t> plain) {
  // An action for each plain state is a few hundredths of what those take.
  const std::uint64_t allowance = (head_start_ + (plain.empty() ? 0 : plain.back())) / cost_;
  if (!search_ || (!plain.empty() && plain.front() > allowance)) return false;
  while (control_.counts().states <= allowance) {
    if (search_->advance()) continue;
    if (control_.stopped()) search_.reset();
    return search_.has_value();
  }
  if (plain.empty() || plain[std::min(plain.size(), search_->levels()) - 1] < least_gain * control_.counts().states)
    return false;
  // Round cycles, a reduced search tends to find the same states as a plain one, only later.
  runs_end_ = runs_end_ && random_runs_end(search_->stepper(0));
  return runs_end_;
}

}  // namespace weft::properties
