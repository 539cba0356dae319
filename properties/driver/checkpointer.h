#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explorer/checkpoint/checkpoint.h"
#include "properties/check.h"
#include "properties/driver/revalidation.h"
#include "properties/driver/saved_findings.h"

namespace weft::properties {

/// Says whether a checkpoint may be resumed and when the search is due to be saved, and keeps the record of that for
/// the verdict.
class Checkpointer {
 public:
  using Clock = explorer::Search::Clock;

  /// Throws explorer::Refusal.
  Checkpointer(explorer::System& system, const CheckOptions& options, explorer::Control& control);

  /// Of the search to resume or to repeat.
  const Plan& plan() const { return plan_; }
  /// Of the search to resume, until restore().
  const std::optional<SavedFindings>& saved() const { return saved_; }
  /// False if the search was stopped first.
  bool restore(explorer::Search& search);
  void start_again();

  /// Is the search to be compared with a checkpoint of format 1? Nothing may be saved meanwhile.
  bool is_revalidating() const { return old_candidates_.has_value(); }
  /// Each time that the search has closed a level. False if it turns out to be another search than the saved one.
  bool revalidate(const explorer::Search& search, const PropertyTable& table);
  /// The saved search is of another meaning of the model. Its files stay until this one is saved.
  void reject();

  Clock::time_point due() const { return due_; }
  void save(const explorer::Search& search, std::string notes);

  void record(Storage& storage) const;

 private:
  void read_notes(explorer::System& system, const CheckOptions& options);
  void schedule(Clock::duration last_save);

  const Scale& scale_;
  explorer::Control& control_;
  std::string digest_;
  explorer::Checkpoint checkpoint_;
  Plan plan_;
  std::optional<SavedFindings> saved_;
  std::optional<std::vector<Candidate>> old_candidates_;
  std::optional<Revalidation> revalidation_;
  bool was_rejected_ = false;
  bool is_stale_ = false;  ///< what is on the disk was rejected
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_;
  std::uint64_t resumed_ = 0;
  std::optional<std::string> trouble_;
};

}  // namespace weft::properties
