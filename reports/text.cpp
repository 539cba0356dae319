#include "reports/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/source.h"
#include "reports/statistics.h"
#include "reports/storage.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using properties::Outcome;
using Tone = Terminal::Tone;

std::string headline(const CheckReport& report, const Terminal& terminal) {
  const properties::Verdict& verdict = report.verdict;
  const std::string_view outcome = verdict_of(report);
  if (!verdict.violation) {
    const Tone tone = outcome != name_of(Outcome::Incomplete) ? Tone::Good : Tone::Warning;
    return fmt::format("{}  {}\n", terminal.paint(tone, outcome), printable(report.model));
  }
  const explorer::FlawDescription& flaw = verdict.violation->flaw;
  const std::string subject = printable(subject_of(flaw));
  const std::string where =
      flaw.origin.line == 0 ? report.model : fmt::format("{}:{}", flaw.origin.file, flaw.origin.line);
  return fmt::format("{}  {}{}  {}\n", terminal.paint(Tone::Bad, outcome), terminal.paint(Tone::Strong, subject),
                     spaces_after(subject, 31), printable(where));
}

std::string preamble(const CheckReport& report) {
  std::string text = paragraph(fmt::format("{}", fmt::join(circumstances(report), "; ")), "  ");
  for (const std::string& sentence : provisos(report)) text += paragraph(sentence, "  ");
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

std::string to_text(const CheckReport& report, const Terminal& terminal, TraceView view) {
  const properties::Verdict& verdict = report.verdict;
  std::string text = headline(report, terminal) + preamble(report) + "\n";
  if (view != TraceView::Off && !report.trace().empty() && (verdict.violation || !report.simulation))
    text += trace_text(report.trace(), report.loop(), terminal, view) + "\n";
  if (verdict.violation) text += paragraph(verdict.violation->flaw.message, "  ") + "\n";
  if (!verdict.statistics.levels.empty()) text += statistics_text(verdict, terminal);
  if (verdict.outcome == Outcome::Verified || report.all) text += property_list(verdict, terminal);
  text += storage_text(verdict);
  return fmt::format("{}{}, {:.2f} s\n", text, effort_of(report), report.time.count());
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

std::string effort_of(const CheckReport& report) {
  const explorer::Counts& counts = report.verdict.counts;
  if (report.simulation) return counted(report.simulation->runs, "run") + ", " + counted(counts.transitions, "step");
  return report.replay || report.by_hand ? counted(counts.states, "state") : to_text(counts);
}

std::string model_output(const properties::Trace& trace) {
  std::string output;
  for (const properties::TraceStep& step : trace) output += step.step.output;
  return paragraph(output, "");
}

}  // namespace weft::reports
