#include "reports/words.h"

namespace weft::reports {

std::string_view name_of(properties::Outcome outcome) {
  switch (outcome) {
    case properties::Outcome::Verified: return "verified";
    case properties::Outcome::Violated: return "violated";
    case properties::Outcome::Incomplete: break;
  }
  return "incomplete";
}

std::string_view name_of(explorer::Limit limit) {
  switch (limit) {
    case explorer::Limit::Time: return "time";
    case explorer::Limit::Memory: return "memory";
    case explorer::Limit::Interrupt: return "interrupt";
    case explorer::Limit::None: break;
  }
  return "none";
}

std::string title_of(const properties::PropertyVerdict& property) {
  if (property.name != properties::name_of_check(property.kind)) return property.name;
  if (property.kind == explorer::Flaw::DataRace) return "no data race";
  const bool is_noun = property.kind == explorer::Flaw::Deadlock || property.kind == explorer::Flaw::Overflow ||
                       property.kind == explorer::Flaw::Misuse || property.kind == explorer::Flaw::Error;
  return "no " + property.name + (is_noun ? "" : " failure");
}

}  // namespace weft::reports
