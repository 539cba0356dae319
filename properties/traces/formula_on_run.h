#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "lts/formula.h"

namespace weft::properties {

/// The values of a property's atoms along one run.
struct RunOfAtoms {
  std::vector<std::vector<bool>> values;  ///< for each state, the value of each atom
  /// The last state is this one again, or is this one and stays. Without a loop, anything may follow.
  std::optional<std::size_t> loop;
};

/// Returns why the formula is false on the run, if it is: the part that fails, and the steps at which it does. This
/// goes by the definition of the operators, and owes nothing to the automaton that has found the run.
std::optional<std::string> why_false(const lts::Formula& formula, const RunOfAtoms& run);

}  // namespace weft::properties
