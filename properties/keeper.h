#pragma once

#include <optional>
#include <string>

#include "explorer/checkpoint.h"
#include "properties/check.h"
#include "properties/notes.h"

namespace weft::properties {

/// Says when a search is due to be saved, and keeps the record of that for the verdict.
class Keeper {
 public:
  using Clock = explorer::Search::Clock;

  /// Throws explorer::Refusal.
  Keeper(explorer::System& system, const CheckOptions& options, explorer::Control& control);

  /// Of the search to resume, until restore().
  const std::optional<Notes>& saved() const { return saved_; }
  /// False if the search was stopped first.
  bool restore(explorer::Search& search);
  void start_again() { checkpoint_.start_again(); }

  Clock::time_point due() const { return due_; }
  void save(const explorer::Search& search, const Notes& notes);

  void record(Storage& storage) const;

 private:
  void schedule(Clock::duration last_save);

  const Scale& scale_;
  explorer::Control& control_;
  explorer::Checkpoint checkpoint_;
  std::optional<Notes> saved_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_;
  std::uint64_t resumed_ = 0;
  std::optional<std::string> trouble_;
};

}  // namespace weft::properties
