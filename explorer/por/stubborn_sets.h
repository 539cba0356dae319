#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "explorer/interference.h"
#include "explorer/system.h"

namespace weft::explorer {

/// Picks, from the steps that change a state, a set that is enough to explore: whatever can happen without any of them
/// leaves them alone. It is a function of the state. For one thread.
///
/// Each step, with those that it conflicts with, is a candidate. One fixed point tells for all candidates at once, a
/// bit each, which actions might ever happen while that candidate is held back.
class StubbornSets {
 public:
  explicit StubbornSets(const Interference& interference);

  struct Successor {
    StepId step{};
    StateView state;
  };

  /// Returns whether each successor of `state` is in the set; valid until the next call.
  std::span<const std::uint8_t> choose(StateView state, std::span<const Successor> steps);

 private:
  using Candidates = std::uint64_t;
  using Action = Interference::Action;
  static constexpr Candidates all = ~Candidates{0};

  /// An action that changes the state.
  struct Mover {
    std::uint32_t action = 0;
    std::size_t successors = 0;
    Candidates held_by = 0;
    bool prevents_rest = false;
  };

  void evaluate_conditions(StateView state);
  bool has_needs(const Action& action) const;
  std::uint32_t action_of(StepId step) const;
  void find_movers(StateView state, std::span<const Successor> steps);
  bool form_candidates();
  void look_ahead();
  Candidates unblocked(std::uint32_t action, Candidates among) const;
  void let_happen(std::uint32_t step, Candidates despite);
  Candidates complete(Candidates set, std::size_t limit) const;
  bool is_all_owed(Candidates set) const;
  std::size_t successors_in(Candidates set) const;

  static constexpr std::uint32_t still = ~std::uint32_t{0};

  const Interference& interference_;
  std::vector<Mover> movers_;
  std::vector<std::uint32_t> mover_of_;  ///< for each action, its position in movers_, or `still`
  std::vector<std::uint32_t> actions_;   ///< the action of each successor
  std::vector<std::uint8_t> holds_;      ///< whether each condition holds
  std::vector<Candidates> may_hold_;     ///< for each condition, the candidates in spite of which it may hold
  std::vector<Candidates> may_happen_;   ///< the same for each action that is a step
  std::vector<std::uint8_t> chosen_;
};

}  // namespace weft::explorer
