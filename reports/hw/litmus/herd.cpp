#include <fmt/format.h>

#include <array>

#include "reports/hw/litmus/report.h"
#include "reports/hw/litmus/words.h"

namespace weft::reports {
namespace {

std::string herd_entry(const LitmusResult& result) {
  static constexpr std::array<std::string_view, 3> claims{"Allowed", "Forbidden", "Required"};
  const hw::memory::Test& test = result.test;
  const hw::memory::Outcomes& outcomes = result.outcomes;
  const std::string name = printable(test.name);
  std::string text = fmt::format("Test {} {}\nStates {}\n", name, claims.at(static_cast<std::size_t>(test.quantifier)),
                                 outcomes.states.size());
  for (const hw::memory::FinalState& state : outcomes.states) text += state_of(test, state.values) + "\n";

  const std::size_t meeting = outcomes.meeting();
  const std::size_t others = outcomes.states.size() - meeting;
  const bool negated = test.quantifier == hw::memory::Quantifier::NotExists;
  const std::string_view answer = outcomes.bears_out(test.quantifier) ? "Ok" : "No";
  text += fmt::format("{}\nWitnesses\nPositive: {} Negative: {}\n{}", outcomes.race ? "Undef" : answer,
                      negated ? others : meeting, negated ? meeting : others, outcomes.race ? "Flag *undef*\n" : "");
  return text + fmt::format("Condition {1}\nObservation {0} {2} {3} {4}\nTime {0} {5:.2f}\n\n", name,
                            condition_of(test), name_of(outcomes.observation()), meeting, others, result.time.count());
}

}  // namespace

std::string herd_text(const LitmusReport& report) {
  std::string text;
  for (const LitmusResult& result : report.results) text += herd_entry(result);
  return text;
}

}  // namespace weft::reports
