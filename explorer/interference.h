#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "explorer/vocabulary.h"

namespace weft::explorer {

/// The dependencies between the steps of a System: all that partial-order reduction needs to know of it.
struct Interference {
  /// Indices are positions in `conditions` or in `actions`.
  using Indices = std::vector<std::uint32_t>;

  /// A Test asks whether a field of up to six bits holds one of a set of values.
  struct Test {
    std::size_t word = 0;
    std::size_t shift = 0;
    Word mask = 0;
    Word codes = 0;  ///< a bit for each value that passes

    bool passes(StateView state) const { return ((codes >> ((state[word] >> shift) & mask)) & 1U) != 0; }
  };
  /// A Condition holds if all the tests of one of its alternatives pass.
  using Condition = std::vector<std::vector<Test>>;

  /// A step, or one case of a step; or an alarm: a visible action, which changes nothing but must not be missed.
  struct Action {
    Indices needs;   ///< its guards: the conditions without which it does nothing
    Indices brings;  ///< the conditions that it may enable
    /// If its guards hold and it leaves a state as it is, it does the same until one of these actions has happened.
    Indices wakers;
    /// The actions that it depends on. Any other can be put off until after it, and then does the same, or fails.
    Indices conflicts;
    bool owed = false;  ///< it is a fair step, so a state that it changes is not at rest...
    /// ...if the change is in these bits. Any change will do if there are none.
    State progress;
  };

  std::vector<Condition> conditions;
  std::vector<Action> actions;
  /// States at rest that fair steps lead between all get the same verdict, so it is enough to find one of them.
  bool rests_are_alike = false;
  std::size_t steps = 0;       ///< the number of actions that are steps; the alarms follow them
  std::vector<Indices> cases;  ///< for each step, its actions; their guards exclude each other
};

}  // namespace weft::explorer
