#include "reports/check/murphi_style.h"

#include <fmt/format.h>

#include <set>
#include <vector>

#include "reports/check/statistics.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using lts::Datum;
using lts::Flaw;
using properties::Violation;

struct Wording {
  std::string rumur;
  std::string cmurphi;
};

Wording wording_of(const lts::FlawDescription& flaw) {
  const std::string place = fmt::format("{}:{}", flaw.origin.file, flaw.origin.line);
  const std::string cause = flaw.message.substr(0, flaw.message.find('\n'));
  const std::string name = flaw.name.empty() ? cause : flaw.name;
  const auto in_both = [](const std::string& line) { return Wording{line, line}; };
  const auto at_run_time = [&](std::string_view kind) {
    return in_both(fmt::format("{}: {}: {}", place, kind, cause));
  };
  switch (flaw.kind) {
    case Flaw::Invariant:
      return {fmt::format("invariant \"{}\" failed", name), fmt::format("Invariant \"{}\" failed.", name)};
    case Flaw::Deadlock: return {"deadlock", "Deadlocked state found."};
    case Flaw::Assertion: return {fmt::format("Assertion failed: {}: {}", place, name), "Assertion failed: " + name};
    case Flaw::Error: return {name, "Error: " + name};
    case Flaw::Cover: return in_both(fmt::format("cover \"{}\" not hit", name));
    case Flaw::Liveness: return in_both(fmt::format("liveness property \"{}\" violated:", name));
    case Flaw::UndefinedRead: return at_run_time("read of undefined value");
    case Flaw::Range: return at_run_time("write of out-of-range value");
    case Flaw::Index: return at_run_time("index out of range");
    default: return at_run_time(subject_of(flaw));
  }
}

std::string indented(const std::string& line) { return "\t" + printable(line) + "\n"; }

void list_variables(const std::string& path, const Datum& datum, std::vector<std::string>& lines) {
  if (datum.has_paths() && datum.somes == 0) {
    for (const Datum& part : datum.parts) list_variables(path_to(path, datum, part), part, lines);
  } else {
    lines.push_back(path + ":" + (datum.is_undefined() ? "Undefined" : to_string(datum)));
  }
}

std::string firing(const lts::StepDescription& step, bool is_first) {
  std::string text = fmt::format("{} \"{}{}{}\"", is_first ? "Startstate" : "Rule", step.actor,
                                 step.actor.empty() ? "" : " ", step.title.empty() ? step.rule : step.title);
  for (const Datum& argument : step.arguments) text += fmt::format(", {}: {}", argument.label, to_string(argument));
  return printable(text) + " fired.\n";
}

std::string steps_of(const Violation& violation, TraceView view) {
  std::string text;
  std::set<std::string> shown;
  for (std::size_t i = 0; i < violation.trace.size(); ++i) {
    if (violation.loop && i == *violation.loop + 1) text += "The following steps repeat for ever:\n\n";
    text += firing(violation.trace.step(i), i == 0);
    std::vector<std::string> lines;
    if (const auto state = violation.trace.state(i)) list_variables("", *state, lines);
    for (const std::string& line : lines) {
      if (view == TraceView::Full || !shown.contains(line)) text += printable(line) + "\n";
    }
    shown = {lines.begin(), lines.end()};
    text += "----------\n\n";
  }
  return text;
}

std::string error_of(const Violation& violation, TraceView view) {
  std::string headline = indented(wording_of(violation.flaw).rumur) + "\n";
  if (violation.trace.empty() || view == TraceView::Off) return headline;
  return fmt::format("The following is the error trace for the error:\n\n{}{}End of the error trace.\n\n", headline,
                     steps_of(violation, view));
}

std::vector<const Violation*> violations_of(const CheckReport& report) {
  std::vector<const Violation*> violations;
  for (const properties::PropertyVerdict& property : report.verdict.properties) {
    if (report.all && property.violation) violations.push_back(&*property.violation);
  }
  if (violations.empty() && report.verdict.violation) violations.push_back(&*report.verdict.violation);
  return violations;
}

std::string status_of(properties::Outcome outcome, std::size_t errors) {
  if (outcome == properties::Outcome::Verified) return "No error found.";
  return errors > 0 ? fmt::format("{} error(s) found.", errors) : "Search incomplete.";
}

}  // namespace

std::string in_murphi_style(const CheckReport& report, TraceView view) {
  const properties::Verdict& verdict = report.verdict;
  const std::vector<const Violation*> violations = violations_of(report);
  std::string text = "Protocol: " + printable(report.model) + "\n\n";
  std::string notes;
  for (const std::string& clause : circumstances(report)) notes += indented(clause);
  for (const std::string& sentence : provisos(report)) notes += indented(sentence);
  if (!notes.empty()) text += notes + "\n";

  for (const Violation* violation : violations) text += error_of(*violation, view);
  if (!verdict.statistics.levels.empty()) text += statistics_text(verdict, {});
  text += std::string(74, '=') + "\n\n";
  for (const Violation* violation : violations)
    text += "Result:\n\n" + indented(wording_of(violation->flaw).cmurphi) + "\n";
  return fmt::format("{}Status:\n\n\t{}\n\nState Space Explored:\n\n\t{} states, {} rules fired in {:.2f}s.\n", text,
                     status_of(verdict.outcome, violations.size()), verdict.counts.states, verdict.counts.transitions,
                     report.time.count());
}

}  // namespace weft::reports
