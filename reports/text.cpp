#include "reports/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "base/source.h"
#include "reports/trace_text.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using properties::Outcome;
using Tone = Terminal::Tone;

/// Each line made printable and indented.
std::string paragraph(const std::string& text, std::string_view indent) {
  std::string result;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) result += fmt::format("{}{}\n", indent, printable(line));
  return result;
}

std::string headline(const CheckReport& report, const Terminal& terminal) {
  const properties::Verdict& verdict = report.verdict;
  const std::string_view outcome = name_of(verdict.outcome);
  if (!verdict.violation) {
    const Tone tone = verdict.outcome == Outcome::Verified ? Tone::Good : Tone::Warning;
    return fmt::format("{}  {}\n", terminal.paint(tone, outcome), printable(report.model));
  }
  const explorer::FlawDescription& flaw = verdict.violation->flaw;
  std::string subject = flaw.kind == explorer::Flaw::Other ? "run-time error" : std::string(name_of(flaw.kind));
  const bool is_property = flaw.kind == explorer::Flaw::Invariant || flaw.kind == explorer::Flaw::Final;
  if (flaw.name == properties::name_of_check(flaw.kind)) {
    subject = name_of(flaw.kind);
  } else if (is_property || flaw.name.starts_with(subject + " ")) {
    subject = flaw.name;
  } else if (!flaw.name.empty()) {
    subject += ": " + flaw.name;
  }
  subject = printable(subject);
  const std::string where =
      flaw.origin.line == 0 ? report.model : fmt::format("{}:{}", flaw.origin.file, flaw.origin.line);
  return fmt::format("{}  {}{}  {}\n", terminal.paint(Tone::Bad, outcome), terminal.paint(Tone::Strong, subject),
                     spaces_after(subject, 31), printable(where));
}

std::string_view reason(explorer::Limit limit) {
  switch (limit) {
    case explorer::Limit::Time: return "the time limit ended the search";
    case explorer::Limit::Memory: return "memory ran out";
    default: return "interrupted";
  }
}

/// The settings, and how far the answer goes.
std::string circumstances(const CheckReport& report) {
  const properties::Verdict& verdict = report.verdict;
  std::vector<std::string> clauses;
  if (!report.variant.empty()) clauses.push_back("variant " + report.variant);
  if (!report.settings.empty()) clauses.push_back(fmt::format("with {}", fmt::join(report.settings, ", ")));
  if (verdict.violation && verdict.violation->loop) {
    const std::size_t stem = *verdict.violation->loop;
    const std::size_t loop = verdict.violation->steps() - stem;
    clauses.push_back(counted(stem, "step") + (loop == 0 ? ", then rest" : ", then a loop of " + with_commas(loop)));
  } else if (verdict.violation && !verdict.violation->trace.empty()) {
    const std::string steps = counted(verdict.violation->steps(), "step");
    clauses.push_back(verdict.violation->shortest
                          ? "shortest trace, " + steps
                          : fmt::format("{}; {} before a shorter trace was ruled out", steps, reason(verdict.limit)));
  } else if (verdict.outcome == Outcome::Incomplete) {
    clauses.push_back(fmt::format("{} at depth {}; no violation so far", reason(verdict.limit), verdict.counts.depth));
  }
  std::string text = paragraph(fmt::format("{}", fmt::join(clauses, "; ")), "  ");
  for (const std::string& assumption : verdict.assumptions) text += paragraph(assumption, "  ");
  if (!verdict.never_fired.empty())
    text += paragraph(fmt::format("never fired: {}", fmt::join(verdict.never_fired, ", ")), "  ");
  return text;
}

std::string property_list(const properties::Verdict& verdict, const Terminal& terminal) {
  std::string text;
  for (const properties::PropertyVerdict& property : verdict.properties) {
    const std::string name = printable(title_of(property));
    if (property.violation) {
      const std::string length =
          property.violation->trace.empty() ? "never true" : "in " + counted(property.violation->steps(), "step");
      text += fmt::format("  {}  {}, {}\n", terminal.paint(Tone::Bad, "fails"), name, length);
    } else if (property.outcome == Outcome::Verified) {
      text += fmt::format("  {}  {}{}\n", terminal.paint(Tone::Good, "holds"), name,
                          verdict.runs_cut ? ", with runs cut" : "");
    } else {
      text += fmt::format("  {}   {}\n", terminal.paint(Tone::Warning, "open"), name);
    }
  }
  return text.empty() ? text : text + "\n";
}

}  // namespace

std::string to_text(const CheckReport& report, const Terminal& terminal) {
  const properties::Verdict& verdict = report.verdict;
  std::string text = headline(report, terminal) + circumstances(report) + "\n";
  if (verdict.violation) {
    if (!verdict.violation->trace.empty()) text += trace_text(*verdict.violation, terminal) + "\n";
    text += paragraph(verdict.violation->flaw.message, "  ") + "\n";
  }
  if (verdict.outcome == Outcome::Verified || report.all) text += property_list(verdict, terminal);
  return fmt::format("{}{}, {:.2f} s\n", text, to_text(verdict.counts), report.time.count());
}

std::string to_text(const Diagnostic& diagnostic, Severity severity, const Terminal& terminal) {
  const Tone tone = severity == Severity::Error ? Tone::Bad : Tone::Warning;
  std::string place = diagnostic.file.empty() ? "weft" : printable(diagnostic.file);
  if (diagnostic.line > 0) place += fmt::format(":{}:{}", diagnostic.line, diagnostic.column);
  std::string text = fmt::format("{}: {}: {}\n", terminal.paint(Tone::Strong, place),
                                 terminal.paint(tone, severity == Severity::Error ? "error" : "warning"),
                                 printable(diagnostic.message));
  if (diagnostic.line == 0) return text;

  // A long line is cut down to the part around the caret. Tabs stay tabs under it, so that it lines up.
  const std::size_t first = diagnostic.column > terminal.columns ? diagnostic.column - (terminal.columns / 2) : 1;
  std::string shown;
  std::string lead;
  std::size_t column = 0;
  for (const char c : diagnostic.source_line) {
    const bool starts = count_characters({&c, 1}) == 1;
    column += starts ? 1 : 0;
    if (column < first || column >= first + (2 * terminal.columns)) continue;
    shown += c;
    if (starts && column < diagnostic.column) lead += c == '\t' ? '\t' : ' ';
  }
  const std::string caret = "^" + std::string(std::clamp<std::size_t>(diagnostic.width, 1, terminal.columns) - 1, '~');
  return fmt::format("{}{:>5} | {}\n{:>5} | {}{}\n", text, diagnostic.line, printable(shown), "", lead,
                     terminal.paint(tone, caret));
}

std::string to_text(const explorer::Counts& counts) {
  return counted(counts.states, "state") + ", " + counted(counts.transitions, "transition");
}

std::string model_output(const properties::Verdict& verdict) {
  std::string output;
  if (!verdict.violation) return output;
  for (const properties::TraceStep& step : verdict.violation->trace) output += step.step.output;
  return paragraph(output, "");
}

}  // namespace weft::reports
