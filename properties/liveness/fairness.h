#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "explorer/system.h"

namespace weft::properties {

using Strength = explorer::Obligation::Strength;

/// One state of a loop: the fair steps that would change it, and what the loop does there.
struct LoopState {
  struct Enabled {
    explorer::Obligation obligation;
    lts::StepId step{};
  };
  std::vector<Enabled> enabled;
  std::vector<explorer::Obligation> taken;

  bool enables(std::uint32_t id) const {
    return std::ranges::any_of(enabled, [&](const Enabled& step) { return step.obligation.id == id; });
  }
};

/// A fair step that is enabled somewhere on a loop and never taken.
struct IgnoredStep {
  std::size_t turn = 0;  ///< the first position on the loop at which it is enabled
  LoopState::Enabled step;
  std::optional<std::size_t> excuse;  ///< for weak fairness, a position at which it is not enabled
};

inline std::set<std::uint32_t> taken_on(std::span<const LoopState> loop) {
  std::set<std::uint32_t> ids;
  for (const LoopState& each : loop) {
    for (const explorer::Obligation taken : each.taken) ids.insert(taken.id);
  }
  return ids;
}

/// Returns the fair steps that a loop enables and never takes. The loop is fair if all of them have an `excuse`.
inline std::vector<IgnoredStep> ignored_steps(std::span<const LoopState> loop) {
  std::vector<IgnoredStep> list;
  const std::set<std::uint32_t> taken = taken_on(loop);
  for (std::size_t turn = 0; turn < loop.size(); ++turn) {
    for (const LoopState::Enabled& step : loop[turn].enabled) {
      const std::uint32_t id = step.obligation.id;
      if (taken.contains(id)) continue;
      // A channel is under strong fairness as soon as one of its strong handlers is enabled.
      const auto is_same = [&](const IgnoredStep& each) { return each.step.obligation.id == id; };
      if (step.obligation.strength == Strength::Strong)
        std::erase_if(list, [&](const IgnoredStep& each) { return is_same(each) && each.excuse; });
      if (std::ranges::any_of(list, is_same)) continue;
      const auto pause = std::ranges::find_if(loop, [&](const LoopState& each) { return !each.enables(id); });
      const bool excused = step.obligation.strength == Strength::Weak && pause != loop.end();
      list.push_back({turn, step, excused ? std::optional<std::size_t>(pause - loop.begin()) : std::nullopt});
    }
  }
  return list;
}

}  // namespace weft::properties
