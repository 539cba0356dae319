#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "reports/format/aligned.h"
#include "reports/hw/litmus/report.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using Tone = Terminal::Tone;

std::string observation_of(const LitmusResult& result, const Terminal& terminal) {
  return terminal.paint(result.outcomes.has_asked_outcome ? Tone::Warning : Tone::Good,
                        name_of(result.outcomes.observation()));
}

std::string state_table(const LitmusResult& result) {
  Rows rows(1);
  for (const std::size_t index : result.test.shown)
    rows[0].push_back(result.test.name_of(result.test.observables[index]));
  const bool for_all = result.test.quantifier == hw::memory::Quantifier::ForAll;
  for (const hw::memory::FinalState& state : result.outcomes.states) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const hw::memory::Reading& value : state.values) row.push_back(to_string(value));
    std::vector<std::string_view> remarks;
    if (result.test.asks_about(state.meets_condition))
      remarks.emplace_back(for_all ? "fails the condition" : "the outcome");
    if (state.is_sequential == false) remarks.emplace_back("no interleaving gives it");
    row.push_back(fmt::format("{}", fmt::join(remarks, "; ")));
  }
  return aligned(rows);
}

std::string witness_text(const LitmusResult& result, const hw::memory::Witness& witness, const Terminal& terminal) {
  Rows rows;
  for (const hw::memory::Witness::Step& step : witness.steps) {
    const std::size_t position = rows.size();
    // A line of C is too long to stand beside the account.
    const bool is_c = result.test.architecture == hw::memory::Architecture::C;
    rows.push_back({fmt::format("{:>2}", position + 1), fmt::format("P{}", step.thread),
                    is_c ? fmt::format("line {}", step.instruction.line()) : step.instruction.quote(),
                    account_of(witness, position)});
  }
  return fmt::format("{}\n{}  ends with {}\n", terminal.paint(Tone::Strong, witness_title(result)), aligned(rows),
                     state_of(result.test, witness.final_state));
}

std::string repair_text(const LitmusResult& result, const hw::memory::Repair& repair) {
  Rows rows;
  for (const hw::memory::Edit& edit : repair.edits) {
    rows.push_back({fmt::format("P{}", edit.thread), fmt::format("line {}", edit.instruction.line()),
                    account_of(edit) + " " + edit.instruction.quote()});
  }
  return repair_title(result, repair) + "\n" + aligned(rows);
}

std::string full_text(const LitmusResult& result, const Terminal& terminal) {
  const hw::memory::Outcomes& outcomes = result.outcomes;
  const std::string title = printable(fmt::format("{} under {}", result.test.name, name_of(result.model)));
  std::string text = fmt::format(
      "{}  {}{}  {}\n  {}: true in {} of {}\n", observation_of(result, terminal), terminal.paint(Tone::Strong, title),
      spaces_after(title, 30), terminal.paint(Tone::Faint, printable(result.test.source->path())),
      condition_of(result.test), with_commas(outcomes.meeting()), counted(outcomes.states.size(), "final state"));
  if (outcomes.race)
    text += fmt::format("  {}, by a {}\n", terminal.paint(Tone::Bad, "undefined"), account_of(*outcomes.race));
  text += "\n" + state_table(result) + "\n";
  if (outcomes.witness) text += witness_text(result, *outcomes.witness, terminal) + "\n";
  if (result.repair) text += repair_text(result, *result.repair) + "\n";
  return text + fmt::format("{} explored, {:.2f} s\n", counted(outcomes.explored, "state"), result.time.count());
}

std::string summary_line(const LitmusResult& result, const Terminal& terminal) {
  const std::string line =
      fmt::format("{}{}{:<7}{:<12}{}{}\n", observation_of(result, terminal),
                  spaces_after(name_of(result.outcomes.observation()), 11), name_of(result.model),
                  counted(result.outcomes.states.size(), "state") + " ", printable(result.test.source->path()),
                  result.outcomes.race ? "  " + terminal.paint(Tone::Bad, "data race") : "");
  const bool has_news = result.repair && result.repair->kind != hw::memory::Repair::Kind::Needless;
  return has_news ? line + "  " + repair_text(result, *result.repair) : line;
}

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
  const std::string_view answer = outcomes.claim_holds(test.quantifier) ? "Ok" : "No";
  text += fmt::format("{}\nWitnesses\nPositive: {} Negative: {}\n{}", outcomes.race ? "Undef" : answer,
                      negated ? others : meeting, negated ? meeting : others, outcomes.race ? "Flag *undef*\n" : "");
  return text + fmt::format("Condition {1}\nObservation {0} {2} {3} {4}\nTime {0} {5:.2f}\n\n", name,
                            condition_of(test), name_of(outcomes.observation()), meeting, others, result.time.count());
}

}  // namespace

std::string to_text(const LitmusReport& report, bool in_full, const Terminal& terminal) {
  std::string text;
  for (const LitmusResult& result : report.results) {
    if (in_full && !text.empty()) text += "\n";
    text += in_full ? full_text(result, terminal) : summary_line(result, terminal);
  }
  return text + unfinished_text(report, terminal);
}

std::string unfinished_text(const LitmusReport& report, const Terminal& terminal) {
  if (report.unfinished.empty()) return "";
  const std::size_t more = report.unfinished.size() - 1;
  return fmt::format("{}  stopped ({}) in {}{}\n", terminal.paint(Tone::Warning, "incomplete"), name_of(report.limit),
                     printable(report.unfinished.front()),
                     more == 0 ? "" : ", with " + counted(more, "more file") + " to go");
}

std::string herd_text(const LitmusReport& report) {
  std::string text;
  for (const LitmusResult& result : report.results) text += herd_entry(result);
  return text;
}

}  // namespace weft::reports
