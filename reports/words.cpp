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

std::string_view name_of(explorer::Flaw flaw) {
  using explorer::Flaw;
  switch (flaw) {
    case Flaw::Invariant: return "invariant";
    case Flaw::Assertion: return "assertion";
    case Flaw::Error: return "error";
    case Flaw::UndefinedRead: return "undefined-read";
    case Flaw::Range: return "range";
    case Flaw::Index: return "index";
    case Flaw::Overflow: return "overflow";
    case Flaw::Deadlock: return "deadlock";
    case Flaw::Liveness: return "liveness";
    case Flaw::Cover: return "cover";
    case Flaw::Other: break;
  }
  return "other";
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

}  // namespace weft::reports
