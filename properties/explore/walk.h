#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "properties/context.h"
#include "properties/safety/state_checker.h"

namespace weft::properties {

/// An interactive simulation: a run that the user steers, through a System that has no reductions.
class Walk {
 public:
  explicit Walk(const CheckContext& context);

  /// Returns the number of steps that can be taken next; at first, the initial ones. Those that fail come last.
  std::size_t options() const { return moves_.size() + faults_.size(); }
  /// Returns a trace of the current state, if there is one, as a step without a description; and then of that option.
  Trace preview(std::size_t option);
  void take(std::size_t option);
  /// Takes back the last step. Returns false if no step has been taken.
  bool undo();

  /// Returns the number of steps taken, the initial one included.
  std::size_t steps() const { return path_.size() + (failed_ ? 1 : 0); }
  Trace trace() const;
  /// Returns the last state, unless no step has led to any.
  std::optional<lts::Datum> state();
  /// Returns the verdict, which is Violated if the last step failed, or something is wrong in the last state.
  const Verdict& verdict() const { return verdict_; }

 private:
  lts::StepDescription describe_failing(std::size_t option);
  void look();
  void widen();
  void find_options();
  void record_violation(const Candidate& candidate);

  const CheckContext& context_;
  std::unique_ptr<explorer::Replayer> model_;
  StateChecker checker_;
  Path path_;
  std::vector<std::size_t> taken_;              ///< the option that each step of the path was
  std::optional<lts::StepDescription> failed_;  ///< a step that failed after the path
  std::vector<Move> moves_;
  std::vector<lts::Fault> faults_;
  Verdict verdict_;
};

}  // namespace weft::properties
