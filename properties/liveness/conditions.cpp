#include "properties/liveness/conditions.h"

#include <algorithm>
#include <optional>

namespace weft::properties {

bool is_fairness(lts::ActionCondition condition) {
  return condition.kind == lts::ActionCondition::Kind::WeakFairness ||
         condition.kind == lts::ActionCondition::Kind::StrongFairness;
}

bool is_refuted_by_prefixes(const lts::Property& property) {
  return property.conditions.empty() || (std::ranges::all_of(property.conditions, is_fairness) &&
                                         std::ranges::none_of(*property.formulas, &lts::Formula::is_false));
}

std::vector<lts::ActionCondition> shared_fairness(std::span<const lts::Property> properties,
                                                  std::span<const std::size_t> positions) {
  std::optional<std::vector<lts::ActionCondition>> shared;
  for (const std::size_t position : positions) {
    const lts::Property& property = properties[position];
    if (!property.formulas) continue;
    if (!shared) shared = property.conditions;
    std::erase_if(*shared, [&](lts::ActionCondition each) {
      return !is_fairness(each) || std::ranges::count(property.conditions, each) == 0;
    });
  }
  return shared.value_or(std::vector<lts::ActionCondition>());
}

}  // namespace weft::properties
