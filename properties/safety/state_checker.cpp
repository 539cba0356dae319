#include "properties/safety/state_checker.h"

#include <algorithm>

namespace weft::properties {

StateChecker::StateChecker(const explorer::System& system, const CheckOptions& options)
    : table_(system, options),
      no_labels_(system.properties(), std::vector<bool>(system.properties().size()), no_memory_),
      monitor_(table_, no_labels_) {}

StateChecker::Look StateChecker::look(explorer::Stepper& stepper, lts::States batch) {
  if (!batch.empty()) monitor_.discovered(stepper, batch, 0, 0);
  Look result{batch.empty() ? stepper.start() : stepper.expand(batch)};
  monitor_.expanded(stepper, batch, result.next, 0);
  monitor_.hand_over(table_);
  for (std::size_t subject = 0; subject < table_.size(); ++subject) {
    std::optional<Candidate>& candidate = table_[subject].candidate;
    if (candidate) result.candidates.push_back(std::move(*candidate));
    candidate.reset();
  }
  std::ranges::sort(result.candidates, &Candidate::precedes);
  return result;
}

std::vector<std::string> StateChecker::beyond_reach() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < table_.properties().size(); ++i) {
    const lts::Property& property = table_.properties()[i];
    if (table_[i].listed && property.kind >= lts::Property::Kind::Reachable &&
        std::ranges::count(names, property.name) == 0)
      names.push_back(property.name);
  }
  return names;
}

}  // namespace weft::properties
