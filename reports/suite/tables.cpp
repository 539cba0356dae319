#include "reports/suite/tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "base/source.h"
#include "reports/check/text.h"
#include "reports/format/aligned.h"
#include "reports/format/diagnostic_text.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using Tone = Terminal::Tone;

Cell cell_for(const properties::Verdict& verdict, const std::string& title) {
  const auto property = std::ranges::find(verdict.properties, title, title_of);
  if (property == verdict.properties.end()) return {"-", Tone::Faint};
  const Tone unless_violated = property->outcome == properties::Outcome::Verified ? Tone::Good : Tone::Warning;
  return {outcome_text(*property, verdict), property->violation ? Tone::Bad : unless_violated};
}

}  // namespace

std::string comparison_text(std::span<const CheckReport> reports, const Terminal& terminal) {
  std::vector<std::string> titles;
  for (const CheckReport& report : reports) {
    for (const properties::PropertyVerdict& property : report.verdict.properties) {
      if (std::ranges::count(titles, title_of(property)) == 0) titles.push_back(title_of(property));
    }
  }
  std::vector<std::vector<Cell>> rows{{{"variant"}}};
  for (const std::string& title : titles) rows.front().push_back({printable(title)});
  rows.front().push_back({"states"});
  std::string reasons;
  for (const CheckReport& report : reports) {
    std::vector<Cell>& row = rows.emplace_back(1, Cell{report.variant});
    for (const std::string& title : titles) row.push_back(cell_for(report.verdict, title));
    row.push_back(
        {with_commas(report.verdict.counts.states) + (report.verdict.bounded ? ", within bounds" : ""), Tone::Faint});
    for (const std::string& sentence : vacuities(report.verdict))
      reasons += fmt::format("{}in {}, {}\n", reasons.empty() ? "\n" : "", report.variant, printable(sentence));
  }
  return table(rows, terminal) + reasons;
}

std::string sweep_line(const CheckReport& report, const Terminal& terminal) {
  return fmt::format("{}  with {}: {}\n", terminal.paint(Tone::Good, headline_of(report)),
                     printable(fmt::format("{}", fmt::join(report.settings, ", "))), to_text(report.verdict.counts));
}

std::string to_text(const TestResult& result, const Terminal& terminal) {
  const std::string name = printable(result.model + " " + result.variant);
  const std::string failed =
      result.failed.empty() ? result.property : fmt::format("{}", fmt::join(result.failed, ", "));
  std::string text = fmt::format(
      "{}  {}{}  {}{}\n", result.ok() ? terminal.paint(Tone::Good, "ok  ") : terminal.paint(Tone::Bad, "FAIL"), name,
      spaces_after(name, 44), result.verdict, failed.empty() ? "" : " " + printable(failed));
  for (const std::string& mismatch : result.mismatches) text += fmt::format("      {}\n", printable(mismatch));
  for (const Diagnostic& error : result.errors) text += to_text(error, Severity::Error, terminal);
  return text;
}

std::string tally(std::span<const TestResult> results) {
  const auto passed = std::ranges::count_if(results, &TestResult::ok);
  return fmt::format("{} passed, {} failed\n", passed, std::ssize(results) - passed);
}

std::string to_text(std::span<const LibraryEntry> library, const Terminal& terminal) {
  std::size_t width = 0;
  for (const LibraryEntry& entry : library) width = std::max(width, count_characters(entry.name) + 2);
  std::string text;
  const std::string* subject = nullptr;
  for (const LibraryEntry& entry : library) {
    if (subject == nullptr || *subject != entry.subject)
      text += fmt::format("{}{}\n", subject == nullptr ? "" : "\n", printable(entry.subject));
    subject = &entry.subject;
    text += fmt::format("  {}{}{}\n", terminal.paint(Tone::Strong, printable(entry.name)),
                        spaces_after(entry.name, width), printable(entry.summary));
    const std::vector<std::string> variants = entry.other_variants();
    if (variants.empty()) continue;
    text += fmt::format("  {:{}}{}\n", "", width,
                        terminal.paint(Tone::Faint, fmt::format("variants: {}", fmt::join(variants, ", "))));
  }
  return text;
}

}  // namespace weft::reports
