#include "properties/safety/state_checker.h"

#include <algorithm>

namespace weft::properties {

Judge::Judge(const explorer::System& system, const CheckOptions& options)
    : docket_(system, options),
      no_labels_(system.properties(), std::vector<bool>(system.properties().size()), no_memory_),
      monitor_(docket_, no_labels_) {}

Judge::Look Judge::look(explorer::Stepper& stepper, explorer::States batch) {
  if (!batch.empty()) monitor_.discovered(stepper, batch, 0, 0);
  Look result{batch.empty() ? stepper.start() : stepper.expand(batch)};
  monitor_.expanded(stepper, batch, result.next, 0);
  monitor_.hand_over(docket_);
  for (std::size_t subject = 0; subject < docket_.size(); ++subject) {
    std::optional<Finding>& finding = docket_[subject].finding;
    if (finding) result.findings.push_back(std::move(*finding));
    finding.reset();
  }
  std::ranges::sort(result.findings, &Finding::precedes);
  return result;
}

std::vector<std::string> Judge::beyond_reach() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < docket_.properties().size(); ++i) {
    const explorer::Property& property = docket_.properties()[i];
    if (docket_[i].listed && property.kind >= explorer::Property::Kind::Reachable &&
        std::ranges::count(names, property.name) == 0)
      names.push_back(property.name);
  }
  return names;
}

}  // namespace weft::properties
