#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "reports/hw/schedule/report.h"

namespace weft::reports {
namespace {

using Tone = Terminal::Tone;

std::string indented(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += "  " + line + "\n";
  return text;
}

std::string greedy_table(const hw::schedule::Findings& findings, const Terminal& terminal) {
  std::string text =
      terminal.paint(Tone::Faint, fmt::format("  {:<20}{:>10}   ratio to the optimum", "greedy", "makespan")) + "\n";
  for (const auto& [rule, slots] : findings.greedy) {
    text += fmt::format("  {:<20}{:>10}   {}\n", term_for(rule).phrase, makespan(slots),
                        ratio_text(makespan(slots), findings.optimum));
  }
  return text;
}

std::string charts(const ScheduleReport& report, const Terminal& terminal) {
  const hw::schedule::Findings& findings = report.findings;
  const bool shows_copies = findings.machine.duplicate && findings.greedy.front().rule != hw::schedule::Rule::Given;
  const hw::schedule::Greedy& greedy = shows_copies ? findings.greedy.back() : findings.greedy.front();
  return gantt({fmt::format("greedy, {}", term_for(greedy.rule).phrase), greedy.schedule},
               {findings.optimum.proven() ? "optimal" : "best found", findings.optimum.schedule}, report.file.names,
               terminal);
}

/// Each column shows the most tasks that run at once in its stretch of time.
std::string sparkline(const std::vector<hw::schedule::Phase>& profile, std::size_t peak, std::size_t width) {
  constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto span = static_cast<std::size_t>(profile.back().finish);
  std::vector<std::size_t> heights(std::min(width, span));
  for (const hw::schedule::Phase& phase : profile) {
    for (std::size_t at = phase.start * heights.size() / span; at * span < phase.finish * heights.size(); ++at)
      heights[at] = std::max(heights[at], phase.tasks);
  }
  std::string line;
  for (const std::size_t height : heights) line += bars.at(((height * bars.size()) - 1) / peak);
  return line;
}

std::string sweep_text(const hw::schedule::Sweep& sweep, const Terminal& terminal) {
  constexpr std::string_view row = "  {:>10}{:>10}{:>14}{:>9}{:>12}{:>8}{:>11}{:>8}";
  std::string text = "\n" +
                     terminal.paint(Tone::Faint, fmt::format(row, "processors", "greedy", "optimum", "speedup",
                                                             "efficiency", "Amdahl", "Gustafson", "Sun-Ni")) +
                     "\n";
  const auto rounded = [](double value) { return fmt::format("{:.2f}", value); };
  for (const hw::schedule::Sweep::Point& point : sweep.points) {
    const std::string open = point.lower_bound == point.makespan ? " " : fmt::format(" {}..", point.lower_bound);
    text +=
        fmt::format(row, point.processors, point.list, open + std::to_string(point.makespan), rounded(point.speedup),
                    rounded(point.efficiency), rounded(point.amdahl), rounded(point.gustafson), rounded(point.sun_ni)) +
        "\n";
  }
  text += fmt::format("\n  serial fraction {:.3f}; for Sun-Ni the parallel work grows as processors^{}\n",
                      sweep.serial_fraction, sweep.growth);
  if (sweep.profile.empty()) return text;
  const std::size_t peak = std::ranges::max(sweep.profile, {}, &hw::schedule::Phase::tasks).tasks;
  return text + fmt::format("  parallelism over time, at most {}: {}\n", peak,
                            sparkline(sweep.profile, peak, std::max<std::size_t>(terminal.columns, 60) - 44));
}

std::string anomalies_text(const ScheduleReport& report, const hw::schedule::Anomalies& anomalies,
                           const Terminal& terminal) {
  constexpr std::size_t most_of_a_kind = 5;
  std::vector<hw::schedule::Anomaly> found = anomalies.found;
  std::ranges::stable_sort(found, {},
                           [](const auto& each) { return std::pair(each.change.kind, each.before - each.after); });
  std::string text = "\n";
  if (!found.empty())
    text += terminal.paint(Tone::Faint, fmt::format("  {:<32} {:<22}makespan", "anomaly", "under")) + "\n";
  std::map<hw::schedule::Change::Kind, std::size_t> seen;
  std::size_t hidden = 0;
  for (const auto& [change, rule, before, after] : found) {
    if (++seen[change.kind] > most_of_a_kind) {
      ++hidden;
      continue;
    }
    text += fmt::format("  {:<32} {:<22}{} -> {}\n", printable(describe(change, report.file.names)),
                        term_for(rule).phrase, before, terminal.paint(Tone::Bad, std::to_string(after)));
  }
  if (hidden > 0) text += fmt::format("  and {} more, which --json lists\n", with_commas(hidden));
  return text + (found.empty() ? "" : "\n") + indented(notes_on_anomalies(report.findings));
}

}  // namespace

std::string to_text(const ScheduleReport& report, const Terminal& terminal) {
  const hw::schedule::Findings& findings = report.findings;
  const hw::schedule::Optimum& optimum = findings.optimum;
  const std::string answer = optimum.proven() ? fmt::format("makespan {}", optimum.makespan)
                                              : fmt::format("makespan {} to {}", optimum.lower_bound, optimum.makespan);
  std::string text =
      fmt::format("{}  {}   {}\n", terminal.paint(findings.complete ? Tone::Good : Tone::Warning, verdict_of(findings)),
                  terminal.paint(Tone::Strong, answer), printable(report.file.path));
  text += indented(summary_of(report)) + "\n" + greedy_table(findings, terminal) + "\n" + indented(bounds_of(report));
  if (const std::string picture = charts(report, terminal); !picture.empty()) text += "\n" + picture;
  if (findings.sweep) text += sweep_text(*findings.sweep, terminal);
  if (findings.anomalies) text += anomalies_text(report, *findings.anomalies, terminal);
  return text + fmt::format("\n{:.2f} s\n", report.time.count());
}

}  // namespace weft::reports
