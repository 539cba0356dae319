#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "properties/candidate.h"
#include "properties/options.h"
#include "properties/verdict.h"

namespace weft::properties {

/// All that a check has to decide. Its entries are the System's properties, then its deadlock check, then each way in
/// which a step can fail.
class PropertyTable {
 public:
  struct Entry {
    std::string name;
    lts::Flaw flaw{};
    bool listed = false;   ///< it has a verdict even if nothing is found
    bool checked = false;  ///< its violations are wanted
  };

  PropertyTable(const explorer::System& system, const CheckOptions& options);

  std::span<const lts::Property> properties() const { return properties_; }
  std::size_t deadlock() const { return properties_.size(); }
  std::size_t entry_of(const lts::Fault& fault) const;
  std::size_t size() const { return entries_.size(); }
  const Entry& operator[](std::size_t entry) const { return entries_[entry]; }

  /// Says of each entry whether it is checked.
  std::vector<bool> checked() const;
  /// Returns the properties that are checked, and can be decided only on the whole graph.
  std::vector<std::size_t> on_graph() const;
  /// Returns all that CheckOptions::only can name.
  std::vector<std::string> checkable_names() const;

  /// Returns what is known of a candidate that has not been replayed.
  Violation without_trace(const Candidate& candidate) const;
  PropertyVerdict failed(const Candidate& candidate, Violation violation) const;
  /// Returns the list that the user sees, given the entries that are decided. Those of one name and kind count as one.
  std::vector<PropertyVerdict> verdicts(const std::map<std::size_t, PropertyVerdict>& decided) const;

 private:
  std::span<const lts::Property> properties_;
  bool has_deadlock_check_;
  std::vector<Entry> entries_;
};

}  // namespace weft::properties
