#include "properties/verdict.h"

#include <algorithm>

namespace weft::properties {

void record(Verdict& verdict, const PropertyVerdict& failed) {
  verdict.outcome = Outcome::Violated;
  verdict.violation = failed.violation;
  const auto listed = std::ranges::find_if(verdict.properties, [&](const PropertyVerdict& each) {
    return each.name == failed.name && each.kind == failed.kind;
  });
  (listed == verdict.properties.end() ? verdict.properties.emplace_back() : *listed) = failed;
}

void drop_traces(Verdict& verdict, explorer::Limit limit) {
  const auto drop = [&](std::optional<Violation>& violation) {
    if (violation) violation->drop_trace(limit);
  };
  drop(verdict.violation);
  for (PropertyVerdict& property : verdict.properties) drop(property.violation);
  if (!verdict.was_stopped()) verdict.limit = limit;
}

}  // namespace weft::properties
