#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "properties/judge.h"

namespace weft::properties {

/// A run that somebody steers, through a System that has no reductions.
class Walk {
 public:
  Walk(explorer::System& system, const CheckOptions& options);

  /// The steps that can be taken next; at first, the initial ones. Those that fail come last, and have no state.
  std::size_t options() const { return moves_.size() + faults_.size(); }
  TraceStep describe_option(std::size_t option);
  void take(std::size_t option);
  /// False if no step has been taken.
  bool undo();

  const Trace& trace() const { return trace_; }
  /// Violated if the last step failed, or something is wrong in the last state.
  const Verdict& verdict() const { return verdict_; }

 private:
  void look();
  void lose(const Finding& finding);

  explorer::System& system_;
  const CheckOptions& options_;
  std::unique_ptr<explorer::Replayer> model_;
  Judge judge_;
  Path path_;
  Trace trace_;  ///< one longer than the path if its last step failed
  std::vector<Move> moves_;
  std::vector<explorer::Fault> faults_;
  Verdict verdict_;
};

}  // namespace weft::properties
