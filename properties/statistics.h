#pragma once

// What makes a state space as large as it is.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "lts/description.h"

namespace weft::properties {

enum class Detail : std::uint8_t { None, Rules, All };

struct RuleCount {
  std::string name;
  lts::Origin origin;
  std::uint64_t steps = 0;  ///< the number of its steps that changed a state, or failed
};

struct VariableCount {
  std::string name;
  std::uint64_t values = 0;           ///< the number of values of one element, in the sample
  std::uint64_t late_values = 0;      ///< the number of those first seen in the last quarter of the levels
  std::string newest;                 ///< one of the last values to be seen
  std::vector<std::string> grown_by;  ///< the rules that give it late values
  double factor = 1;                  ///< how many states there are for each that is left without it
};

struct Statistics {
  std::vector<RuleCount> rules;          ///< the rules, in the order of declaration
  std::vector<VariableCount> variables;  ///< the variables, the greatest factor first
  std::vector<std::uint64_t> levels;     ///< the states at each depth that was completed
  std::uint64_t sampled = 0;             ///< the states, from all levels, whose values were counted
  std::uint64_t factored = 0;            ///< the states, from the first levels, that the factors are of
  std::vector<std::string> slow_parts;   ///< sentences on what makes the System itself slow
};

}  // namespace weft::properties
