#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explorer/checkpoint/checkpoint.h"
#include "properties/driver/saved_findings.h"

namespace weft::properties {

/// Says whether a checkpoint may be resumed and when the search is due to be saved, and saves it.
///
/// A checkpoint of format 1 does not say what its model meant, so nothing in it is trusted, and it is revalidated: the
/// search starts from the initial states, and each level must be the saved one. Nothing is saved meanwhile.
class Checkpointer {
 public:
  using Clock = explorer::StateSpace::Clock;

  /// Opens the checkpoint. Throws explorer::Refusal.
  explicit Checkpointer(const CheckContext& context);

  /// Takes the System to the search that is to be resumed or repeated, and returns its Plan.
  Plan first_plan();
  /// Returns what the search to resume had found, until restore().
  const std::optional<SavedFindings>& saved() const { return saved_; }
  /// Loads the saved states. Returns false if the search was stopped first.
  bool restore(explorer::StateSpace& space);
  /// Takes each level that the search closes. Returns false if it turns out to be another search than the saved one.
  bool revalidate(const explorer::StateSpace& space, const Candidates& candidates);
  void start_again();

  Clock::time_point due() const { return may_save() ? due_ : Clock::time_point::max(); }
  /// Saves the last snapshot, with the entries that are `open` and this rank's coverage.
  void save(const explorer::StateSpace& space, const Plan& plan, const std::vector<bool>& open,
            const Candidates& candidates, const Coverage& coverage);
  /// Tells the verdict what became of the checkpoint, once the check is over.
  void finish(explorer::Limit limit, Storage& storage);

 private:
  /// A search whose symmetry is refuted is not worth saving, but it ends its level, to find the same refutation always.
  bool may_save() const { return !to_revalidate_ && !context_.speculation().is_refuted(); }
  void read_findings();
  /// The saved search is of another meaning of the model. Its files stay until this one is saved.
  void reject();
  void schedule(Clock::duration last_save);

  const CheckContext& context_;
  const Scale& scale_;
  explorer::Control& control_;
  std::string digest_;
  explorer::Checkpoint checkpoint_;
  std::optional<SavedFindings> saved_;
  std::optional<SavedFindings> to_revalidate_;
  std::optional<explorer::SavedLevels> saved_levels_;
  bool was_rejected_ = false;
  bool is_stale_ = false;  ///< what is on the disk was rejected
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_;
  std::uint64_t resumed_ = 0;
  std::optional<std::string> trouble_;
};

}  // namespace weft::properties
