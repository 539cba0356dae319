#include "reports/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "base/source.h"
#include "reports/changes.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using properties::Outcome;
using Tone = Terminal::Tone;

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string spaces_after(std::string_view text, std::size_t width) {
  std::string spaces(width - std::min(width, count_characters(text)), ' ');
  return spaces;
}

/// Each line made printable and indented.
std::string paragraph(const std::string& text, std::string_view indent) {
  std::string result;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) result += fmt::format("{}{}\n", indent, printable(line));
  return result;
}

/// Items with commas between them, on as few lines of `width` as hold them.
std::vector<std::string> fill(const std::vector<std::string>& items, std::size_t width) {
  std::vector<std::string> lines;
  for (const std::string& item : items) {
    if (lines.empty() || count_characters(lines.back()) + 2 + count_characters(item) > width) {
      lines.push_back(item);
    } else {
      lines.back() += ", " + item;
    }
  }
  return lines;
}

std::string trace_text(const properties::Trace& trace, const Terminal& terminal) {
  // A rule with a longer label has its changes on the lines below.
  const std::size_t widest = terminal.columns * 2 / 5;
  std::vector<std::string> labels;
  std::size_t label_width = 0;
  for (const properties::TraceStep& step : trace) {
    const std::size_t width = count_characters(labels.emplace_back(printable(to_string(step.step))));
    label_width = std::max(label_width, width <= widest ? width : widest / 2);
  }
  const std::size_t number_width = std::to_string(trace.size() - 1).size() + 2;
  const std::size_t margin = number_width + 2 + label_width + 3;

  std::string text;
  const explorer::Datum* before = nullptr;
  for (std::size_t i = 0; i < trace.size(); ++i) {
    const std::optional<explorer::Datum>& after = trace[i].state;
    const std::vector<std::string> lines =
        after ? fill(changes(before, *after), std::max<std::size_t>(terminal.columns, margin + 20) - margin)
              : std::vector{terminal.paint(Tone::Bad, "fails")};
    text +=
        terminal.paint(Tone::Faint, fmt::format("{:>{}}  ", i, number_width)) + terminal.paint(Tone::Strong, labels[i]);
    bool beside = count_characters(labels[i]) <= label_width;
    for (const std::string& line : lines) {
      text += std::exchange(beside, false) ? spaces_after(labels[i], label_width + 3) : "\n" + std::string(margin, ' ');
      text += line;
    }
    text += '\n';
    before = after ? &*after : nullptr;
  }
  return text;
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
  if (flaw.kind == explorer::Flaw::Invariant || flaw.name.starts_with(subject + " ")) {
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
  if (!report.settings.empty()) clauses.push_back(fmt::format("with {}", fmt::join(report.settings, ", ")));
  if (verdict.violation && !verdict.violation->trace.empty()) {
    const std::string steps = counted(verdict.violation->steps(), "step");
    clauses.push_back(verdict.violation->shortest
                          ? "shortest trace, " + steps
                          : fmt::format("{}; {} before a shorter trace was ruled out", steps, reason(verdict.limit)));
  } else if (verdict.outcome == Outcome::Incomplete) {
    clauses.push_back(fmt::format("{} at depth {}; no violation so far", reason(verdict.limit), verdict.counts.depth));
  }
  std::string text = paragraph(fmt::format("{}", fmt::join(clauses, "; ")), "  ");
  for (const std::string& assumption : verdict.assumptions) text += paragraph(assumption, "  ");
  return text;
}

}  // namespace

std::string to_text(const CheckReport& report, const Terminal& terminal) {
  const properties::Verdict& verdict = report.verdict;
  std::string text = headline(report, terminal) + circumstances(report) + "\n";
  if (verdict.violation) {
    if (!verdict.violation->trace.empty()) text += trace_text(verdict.violation->trace, terminal) + "\n";
    text += paragraph(verdict.violation->flaw.message, "  ") + "\n";
  } else if (verdict.outcome == Outcome::Verified && !verdict.properties.empty()) {
    for (const properties::PropertyVerdict& property : verdict.properties) {
      text += fmt::format("  {}  {}\n", terminal.paint(Tone::Good, "holds"), printable(property.name));
    }
    text += "\n";
  }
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
