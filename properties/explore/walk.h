#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "properties/context.h"
#include "properties/safety/state_checker.h"

namespace weft::properties {

/// A run that somebody steers, through a System that has no reductions.
class Walk {
 public:
  explicit Walk(const CheckContext& context);

  /// The steps that can be taken next; at first, the initial ones. Those that fail come last.
  std::size_t options() const { return moves_.size() + faults_.size(); }
  /// The state now, if there is one, as a step without words; and then that option.
  Trace preview(std::size_t option);
  void take(std::size_t option);
  /// False if no step has been taken.
  bool undo();

  /// The initial step counts.
  std::size_t steps() const { return path_.size() + (failed_ ? 1 : 0); }
  Trace trace() const;
  /// The last one, unless no step has led to any.
  std::optional<lts::Datum> state();
  /// Violated if the last step failed, or something is wrong in the last state.
  const Verdict& verdict() const { return verdict_; }

 private:
  lts::StepDescription describe_failing(std::size_t option);
  void look();
  void record_violation(const Candidate& candidate);

  const CheckContext& context_;
  std::unique_ptr<explorer::Replayer> model_;
  StateChecker checker_;
  Path path_;
  std::optional<lts::StepDescription> failed_;  ///< a step after the path
  std::vector<Move> moves_;
  std::vector<lts::Fault> faults_;
  Verdict verdict_;
};

}  // namespace weft::properties
