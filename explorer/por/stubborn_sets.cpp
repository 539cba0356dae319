#include "explorer/por/stubborn_sets.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace weft::explorer {

StubbornSets::StubbornSets(const Interference& interference)
    : interference_(interference),
      mover_of_(interference.actions.size(), still),
      holds_(interference.conditions.size()),
      may_hold_(interference.conditions.size()),
      may_happen_(interference.steps) {}

std::span<const std::uint8_t> StubbornSets::choose(StateView state, std::span<const Successor> steps) {
  chosen_.assign(steps.size(), 1);
  if (steps.size() < 2) return chosen_;
  evaluate_conditions(state);
  find_movers(state, steps);
  if (!form_candidates()) return chosen_;
  look_ahead();

  Candidates best = 0;
  std::size_t fewest = steps.size();
  for (std::size_t seed = 0; seed < std::min<std::size_t>(movers_.size(), 64) && fewest > 1; ++seed) {
    // Without a step in the set that prevents rest, a state at rest could be passed by. But steps that are all fair
    // only lead from one such state to another.
    const bool prevents_rest = movers_[seed].prevents_rest;
    if (!prevents_rest && !interference_.rests_are_alike) continue;
    const Candidates set = complete(Candidates{1} << seed, fewest);
    if (set != 0 && (prevents_rest || is_all_owed(set))) fewest = successors_in(best = set);
  }
  if (best == 0) return chosen_;
  for (std::size_t i = 0; i < steps.size(); ++i)
    chosen_[i] = (movers_[mover_of_[actions_[i]]].held_by & best) != 0 ? 1 : 0;
  return chosen_;
}

void StubbornSets::evaluate_conditions(StateView state) {
  const auto passes = [&](const Interference::Test& test) { return test.passes(state); };
  for (std::size_t i = 0; i < holds_.size(); ++i) {
    holds_[i] = std::ranges::any_of(interference_.conditions[i],
                                    [&](const auto& tests) { return std::ranges::all_of(tests, passes); })
                    ? 1
                    : 0;
    may_hold_[i] = holds_[i] != 0 ? all : 0;
  }
}

bool StubbornSets::has_needs(const Action& action) const {
  return std::ranges::all_of(action.needs, [&](std::uint32_t condition) { return holds_[condition] != 0; });
}

std::uint32_t StubbornSets::action_of(StepId step) const {
  for (const std::uint32_t action : interference_.cases[static_cast<std::size_t>(step)]) {
    if (has_needs(interference_.actions[action])) return action;
  }
  throw std::logic_error("a step was taken that the partial-order reduction held impossible");
}

void StubbornSets::find_movers(StateView state, std::span<const Successor> steps) {
  for (const Mover& mover : movers_) mover_of_[mover.action] = still;
  movers_.clear();
  actions_.clear();
  for (const auto& [step, successor] : steps) {
    const std::uint32_t action = actions_.emplace_back(action_of(step));
    if (mover_of_[action] == still) {
      mover_of_[action] = static_cast<std::uint32_t>(movers_.size());
      movers_.push_back({action, 0, movers_.size() < 64 ? Candidates{1} << movers_.size() : 0});
    }
    Mover& mover = movers_[mover_of_[action]];
    ++mover.successors;
    const Action& taken = interference_.actions[action];
    if (taken.owed && (taken.progress.empty() || differ_in(taken.progress, state, successor)))
      mover.prevents_rest = true;
  }
}

/// Returns false if each candidate holds all the movers.
bool StubbornSets::form_candidates() {
  for (bool grew = true; std::exchange(grew, false);) {
    for (const Mover& mover : movers_) {
      for (const std::uint32_t other : interference_.actions[mover.action].conflicts) {
        if (mover_of_[other] == still) continue;
        Candidates& theirs = movers_[mover_of_[other]].held_by;
        grew = grew || (mover.held_by & ~theirs) != 0;
        theirs |= mover.held_by;
      }
    }
  }
  return std::ranges::any_of(movers_, [&](const Mover& mover) { return mover.held_by != movers_.front().held_by; });
}

/// Conditions are taken to stay true once they may be, which can only let too much happen.
void StubbornSets::look_ahead() {
  std::ranges::fill(may_happen_, 0);
  for (const Mover& mover : movers_) let_happen(mover.action, ~mover.held_by);
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::uint32_t step = 0; step < may_happen_.size(); ++step) {
      const Candidates news = mover_of_[step] == still ? unblocked(step, ~may_happen_[step]) : 0;
      if (news == 0) continue;
      let_happen(step, news);
      grew = true;
    }
  }
}

/// Returns those candidates of `among` in spite of which an action that is no mover may come to do something.
StubbornSets::Candidates StubbornSets::unblocked(std::uint32_t action, Candidates among) const {
  const Action& still_one = interference_.actions[action];
  for (const std::uint32_t condition : still_one.needs) among &= may_hold_[condition];
  if (among == 0 || !has_needs(still_one)) return among;
  Candidates woken = 0;
  for (const std::uint32_t waker : still_one.wakers) woken |= may_happen_[waker];
  return among & woken;
}

void StubbornSets::let_happen(std::uint32_t step, Candidates despite) {
  may_happen_[step] |= despite;
  for (const std::uint32_t condition : interference_.actions[step].brings) may_hold_[condition] |= despite;
}

/// Adds candidates to `set` until one holds back each action that conflicts with it. None if that cannot be done with
/// fewer than `limit` successors.
StubbornSets::Candidates StubbornSets::complete(Candidates set, std::size_t limit) const {
  for (Candidates checked = 0; checked != set;) {
    if (successors_in(set) >= limit) return 0;
    const Candidates before = std::exchange(checked, set);
    for (const Mover& mover : movers_) {
      if ((mover.held_by & checked) == 0 || (mover.held_by & before) != 0) continue;
      for (const std::uint32_t other : interference_.actions[mover.action].conflicts) {
        const Candidates blockers = ~(other < interference_.steps ? may_happen_[other] : unblocked(other, all));
        if (blockers == 0) return 0;
        if ((blockers & set) == 0) set |= Candidates{1} << std::countr_zero(blockers);
      }
    }
  }
  return set;
}

bool StubbornSets::is_all_owed(Candidates set) const {
  return std::ranges::all_of(movers_, [&](const Mover& mover) {
    return (mover.held_by & set) == 0 || interference_.actions[mover.action].owed;
  });
}

std::size_t StubbornSets::successors_in(Candidates set) const {
  std::size_t count = 0;
  for (const Mover& mover : movers_) count += (mover.held_by & set) != 0 ? mover.successors : 0;
  return count;
}

}  // namespace weft::explorer
