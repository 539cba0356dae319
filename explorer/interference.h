#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "explorer/vocabulary.h"

namespace weft::explorer {

/// How the steps of a System bear on each other: all that partial-order reduction needs to know of it.
struct Interference {
  /// Positions in `conditions` and in `actions`.
  using Indices = std::vector<std::uint32_t>;

  /// Does a field of up to six bits hold one of the codes?
  struct Test {
    std::size_t word = 0;
    std::size_t shift = 0;
    Word mask = 0;
    Word codes = 0;  ///< a bit for each

    bool passes(StateView state) const { return ((codes >> ((state[word] >> shift) & mask)) & 1U) != 0; }
  };
  /// Holds if all the tests of one alternative pass.
  using Condition = std::vector<std::vector<Test>>;

  /// A step, or one case of a step; or an alarm, which changes nothing but must not be missed.
  struct Action {
    Indices needs;   ///< conditions without which it does nothing
    Indices brings;  ///< conditions that it may make true
    /// If it has what it needs and leaves a state as it is, it does the same until one of these has happened.
    Indices wakers;
    /// Any other action can be put off until after this one, and then does what it would have done, or fails.
    Indices conflicts;
    bool owed = false;  ///< a state that it changes is not at rest...
    /// ...if the change is in these bits. Any change will do if there are none.
    State progress;
  };

  std::vector<Condition> conditions;
  std::vector<Action> actions;
  /// States at rest that owed steps lead between are all judged alike, so it is enough to find one of them.
  bool rests_are_alike = false;
  std::size_t steps = 0;       ///< the actions after these are alarms
  std::vector<Indices> cases;  ///< for each step, its actions; their needs exclude each other
};

}  // namespace weft::explorer
