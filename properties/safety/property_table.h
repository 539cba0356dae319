#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "explorer/system.h"
#include "properties/candidate.h"
#include "properties/check.h"

namespace weft::properties {

/// All that a search has to decide, and how each case stands. The subjects are the System's properties, then its
/// deadlock check, then each way in which a step can fail.
class PropertyTable {
 public:
  struct Case {
    std::string name;
    lts::Flaw flaw{};
    bool listed = false;  ///< it has a verdict even if nothing is found
    bool open = false;    ///< findings are wanted
    Outcome outcome = Outcome::Incomplete;
    std::optional<Candidate> candidate;
    std::optional<Violation> violation;
    std::string vacuous;  ///< why it could not have failed, if so
  };

  PropertyTable(const explorer::System& system, const CheckOptions& options);

  std::span<const lts::Property> properties() const { return properties_; }
  std::size_t deadlock() const { return properties_.size(); }
  std::size_t subject_of(const lts::Fault& fault) const;

  std::size_t size() const { return cases_.size(); }
  Case& operator[](std::size_t subject) { return cases_[subject]; }
  const Case& operator[](std::size_t subject) const { return cases_[subject]; }

  /// For each property: is it open, and judged on the graph?
  std::vector<bool> on_graph() const;
  const Candidate* first_candidate() const;
  /// Has everything failed that was asked about?
  bool all_violated() const;
  bool any_step_failed() const;

  /// What is known of a finding that has not been replayed.
  Violation without_trace(const Candidate& candidate) const;
  PropertyVerdict failed(const Candidate& candidate, Violation violation) const;

  /// Cases of the same name and kind count as one.
  std::vector<PropertyVerdict> verdicts() const;

 private:
  std::span<const lts::Property> properties_;
  std::vector<Case> cases_;
};

}  // namespace weft::properties
