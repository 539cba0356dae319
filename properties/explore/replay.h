#pragma once

// Running a saved trace on a model that may have changed since.

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "properties/context.h"

namespace weft::properties {

struct SavedRun {
  struct Step {
    std::string actor;
    std::string rule;
    std::string title;
  };
  std::vector<Step> steps;  ///< the steps, the initial one first
  std::optional<std::size_t> loop;
  std::string kind;      ///< the kind of the violation; empty if there was none
  std::string property;  ///< its name, if it had one
  /// This scores how like a state is to the one saved after a step. It tells apart the choices within one step.
  std::function<std::size_t(std::size_t step, const lts::Datum& state)> likeness;
};

struct Replay {
  enum class Ending : std::uint8_t {
    Reproduced,
    Completed,  ///< every step was taken
    Stuck,      ///< the step after those followed cannot be taken
    Undecided,  ///< a limit came first
  };
  Ending ending = Ending::Undecided;
  Verdict verdict;                   ///< never Verified. It may be Violated by something other than what was saved
  Trace trace;                       ///< the run as far as it went, if nothing is violated
  std::size_t followed = 0;          ///< the saved steps that could be taken, the initial one among them
  std::size_t adapted = 0;           ///< the steps that had to be added, changed or left out to reproduce it
  std::vector<std::string> instead;  ///< what the actor of the step that it is stuck at can do
};

/// Replays a trace. Steps are matched by name, whatever their lines. If they miss the saved violation, runs near them
/// are tried. The System must have no reductions. Throws explorer::Refusal if the options leave that violation out.
Replay replay(const CheckContext& context, const SavedRun& saved);

}  // namespace weft::properties
