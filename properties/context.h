#pragma once

#include <functional>
#include <string>
#include <vector>

#include "properties/known_violations.h"
#include "properties/property_table.h"

namespace weft::properties {

/// All that stays the same while a System is checked, simulated or replayed.
struct CheckContext {
  /// Tells the System which properties are checked, so that nobody else has to.
  CheckContext(explorer::System& checked, CheckOptions asked, explorer::Control& stopper, Environment around = {});

  explorer::Communicator& comm() const { return *environment.comm; }
  explorer::Speculation& speculation() const { return capabilities.speculation; }
  explorer::Numbering& numbering() const { return capabilities.numbering; }
  /// Does the work. If a guess is refuted meanwhile, steps may vanish, so the std::logic_error of that is dropped.
  void unless_refuted(const std::function<void()>& work) const;
  /// Gives up the guess that is refuted. No Stepper may be alive.
  void abandon_speculation() const;
  /// Does the work, and does it again for as long as it refutes a guess.
  void until_unrefuted(const std::function<void()>& work) const;
  /// Returns what any verdict rests on, under the reductions that the System now has.
  std::vector<std::string> assumptions() const;
  /// Returns the verdict before anything is known.
  Verdict open_verdict() const { return {.properties = table.verdicts({}), .assumptions = assumptions()}; }

  /// Is it a violation even if it is never replayed? No search may be in the middle of a round.
  bool is_certain(const Candidate& candidate) const;
  /// Records a candidate that is certain, unless a guess has been refuted. Any thread may do so.
  void make_known(const Candidate& candidate) const;

  explorer::System& system;
  const explorer::Capabilities capabilities;
  CheckOptions options;  ///< its `threads` is not zero
  explorer::Control& control;
  const Environment environment;
  const PropertyTable table;
  mutable KnownViolations known;  ///< another thread may have to answer from it, before the work is over
};

}  // namespace weft::properties
