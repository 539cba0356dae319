#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "explorer/memory.h"
#include "properties/liveness/terms.h"

namespace weft::properties {

/// A generalized Büchi automaton, with its acceptance on the transitions, for the runs that satisfy any of some terms.
/// A state is a set of terms that must all hold from here on. A move may postpone an Until, and a run is accepted if it
/// postpones none for ever.
///
/// It is made as it is needed, and a move is worked out for one valuation of the atoms. So no transition has a
/// condition, and a conjunction of N terms does not cost 2^N of them. Any thread may use it at any time.
class Automaton {
 public:
  using State = std::uint32_t;
  using TermSet = std::vector<Terms::Id>;  ///< sorted

  /// The state that asks for nothing more: the run so far is enough.
  static constexpr State satisfied = 0;
  static constexpr std::size_t most_states = 1U << 16U;
  static constexpr std::size_t most_moves = 1U << 12U;

  struct Move {
    State to = 0;
    TermSet postponed;

    auto operator<=>(const Move&) const = default;
  };
  /// What a state of the automaton can do in a state of the model.
  struct Moves {
    std::vector<Move> all;
    bool accepts_rest = false;  ///< a run that stays in that state for ever is accepted

    auto operator<=>(const Moves&) const = default;
  };

  /// Past a limit, its members throw explorer::Refusal with the `name`.
  Automaton(const Terms& terms, std::span<const Terms::Id> starts, std::string name, explorer::Budget& budget);
  Automaton(const Automaton&) = delete;
  Automaton& operator=(const Automaton&) = delete;
  ~Automaton() { budget_.refund(spent_); }

  const Terms& terms() const { return terms_; }
  const std::vector<State>& initial_states() const { return initial_; }
  /// Returns the atoms that the moves of the state depend on.
  std::vector<std::uint32_t> atoms(State state);
  /// The result lives as long as the automaton.
  const Moves& moves(State state, const std::function<bool(std::uint32_t)>& is_true);
  State renamed(State state, const std::function<std::uint32_t(std::uint32_t)>& rename_atom);

  // No other thread may be at work during these.
  std::size_t size() const { return states_.size(); }
  /// Returns the states that a move or a renaming has led to so far.
  const std::set<State>& successors(State state) const { return successors_[state]; }
  const TermSet& terms_of(State state) const { return states_[state]; }
  /// Returns for each state whether it is among the `targets`, or its successors lead to one.
  std::vector<bool> states_leading_to(std::vector<State> targets) const;
  /// Does the state ask only for `eventually` something?
  bool is_eventuality(State state) const;
  /// Returns `always p` for the state `eventually always p`, if `p` is a condition on one state of the model. Wherever
  /// the first can move, the second moves to it.
  std::optional<State> lasting_goal(State state);
  /// Can an accepted run be in the state again and again? Not if it waits for something that nothing asks for anew.
  bool may_recur(State state) const;

 private:
  State number(TermSet terms);
  void spend(std::size_t bytes);

  const Terms& terms_;
  std::string name_;
  explorer::Budget& budget_;
  std::size_t spent_ = 0;
  std::vector<State> initial_;
  std::mutex mutex_;
  std::deque<TermSet> states_;
  std::map<TermSet, State> numbers_;
  std::vector<std::set<State>> successors_;
  std::set<Moves> moves_;
};

}  // namespace weft::properties
