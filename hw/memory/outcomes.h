#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "explorer/control.h"
#include "hw/memory/test.h"
#include "hw/memory/witness.h"

namespace weft::hw::memory {

/// What searches may use.
struct Resources {
  explorer::Control& control;
  std::size_t memory = 0;   ///< the limit, in bytes
  std::size_t threads = 0;  ///< the number of threads; 0 for one on each core
};

struct FinalState {
  std::vector<Reading> values;  ///< the value for each of Test::shown
  bool meets_condition = false;
  std::optional<bool> is_sequential;  ///< can an interleaving reach it? Known only with `explains`.
};

enum class Observation : std::uint8_t { Never, Sometimes, Always };

struct Outcomes {
  std::vector<FinalState> states;  ///< the final states, sorted
  std::optional<Race> race;
  bool has_asked_outcome = false;
  std::optional<Witness> witness;  ///< a witness of that outcome, or else of the race
  std::uint64_t explored = 0;      ///< states of the machine

  std::size_t meeting() const;
  Observation observation() const;
  /// Is the test's claim, with its quantifier, true?
  bool claim_holds(Quantifier quantifier) const;
};

/// Returns every final state that the model allows; or none, if the Control stopped the search. It is stopped, too,
/// when memory runs out. The result points into the test's source. Throws InputError.
std::optional<Outcomes> find_outcomes(const Test& test, Model model, bool explains, const Resources& resources);

}  // namespace weft::hw::memory
