#include "reports/check/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "reports/check/statistics.h"
#include "reports/trace/history.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using explorer::Limit;
using properties::Outcome;
using Tone = Terminal::Tone;

std::string headline(const CheckReport& report, const Terminal& terminal) {
  const properties::Verdict& verdict = report.verdict;
  const std::string_view outcome = verdict_of(report);
  if (!verdict.violation) {
    const Tone tone = outcome != name_of(Outcome::Incomplete) ? Tone::Good : Tone::Warning;
    return fmt::format("{}  {}\n", terminal.paint(tone, headline_of(report)), printable(report.model));
  }
  const lts::FlawDescription& flaw = verdict.violation->flaw;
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
      text += fmt::format("  {}  {}, {}\n", terminal.paint(Tone::Bad, "fails"), name, length_of(*property.violation));
    } else if (property.outcome == Outcome::Verified) {
      text += fmt::format("  {}  {}{}\n", terminal.paint(Tone::Good, "holds"), name,
                          verdict.runs_cut ? ", with runs cut" : "");
    } else {
      text += fmt::format("  {}   {}{}\n", terminal.paint(Tone::Warning, "open"), name,
                          property.vacuous.empty() ? "" : ", vacuous");
    }
  }
  return text.empty() ? text : text + "\n";
}

std::string advice(const properties::Verdict& verdict) {
  if (verdict.limit == Limit::Disk) return "to go further, give --spill a folder with more room";
  if (verdict.limit != Limit::Memory) return "";
  if (verdict.violation && verdict.violation->missing) return "for the trace, allow more with --max-memory";
  if (verdict.storage.has_graph)
    return "liveness keeps the whole graph in memory; to go further, leave it out with --property, or allow more "
           "with --max-memory";
  if (verdict.storage.spilled) return "even with --spill this search needs more --max-memory";
  return "to go further, let 'weft check --spill DIR' use the disk, or allow more with --max-memory or mpirun; --stats "
         "shows what makes the search large";
}

/// Says where the states were kept, if not simply in memory, and what would take a stopped search further.
std::string storage_text(const properties::Verdict& verdict) {
  const properties::Storage& storage = verdict.storage;
  std::vector<std::string> facts;
  if (storage.resumed > 0) facts.push_back("resumed at " + counted(storage.resumed, "state"));
  if (storage.restarted)
    facts.emplace_back("searched afresh, since the checkpoint was of another meaning of the model");
  if (storage.ranks > 1) facts.push_back("on " + counted(storage.ranks, "rank"));
  if (storage.compressed) facts.emplace_back("states compressed");
  if (storage.spilled) facts.emplace_back("spilled to disk");

  std::vector<std::string> lines = storage.troubles;
  if (!facts.empty()) lines.push_back(fmt::format("{}", fmt::join(facts, ", ")));
  if (verdict.was_stopped() && storage.saved.value_or(0) > 0)
    lines.push_back("the checkpoint holds " + counted(storage.saved.value_or(0), "state") +
                    (verdict.limit == Limit::Depth ? "; a greater --max-depth goes on from there"
                                                   : "; the same command goes on from there"));
  if (const std::string help = advice(verdict); !help.empty()) lines.push_back(help);
  std::string text;
  for (const std::string& line : lines) text += "  " + printable(line) + "\n";
  return text.empty() ? text : text + "\n";
}

}  // namespace

std::string to_text(const CheckReport& report, const Terminal& terminal, TraceView view) {
  const properties::Verdict& verdict = report.verdict;
  std::string text = headline(report, terminal) + preamble(report) + "\n";
  if (view != TraceView::Off && !report.trace().empty() && (verdict.violation || !report.simulation))
    text += trace_text(report.trace(), report.loop(), terminal, view) + "\n";
  if (verdict.violation && verdict.violation->flaw.kind == lts::Flaw::Linearizability) {
    for (const std::string& line : history_lines(history_of(report.trace()))) text += "  " + printable(line) + "\n";
    text += "\n";
  }
  if (verdict.violation && !verdict.violation->flaw.message.empty())
    text += paragraph(verdict.violation->flaw.message, "  ") + "\n";
  if (!verdict.statistics.levels.empty()) text += statistics_text(verdict, terminal);
  if (verdict.outcome == Outcome::Verified || verdict.limit == Limit::Vacuous || report.all)
    text += property_list(verdict, terminal);
  text += storage_text(verdict);
  text += fmt::format("{}, {:.2f} s\n", effort_of(report), report.time.count());
  return text;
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
  for (std::size_t i = 0; i < trace.size(); ++i) output += trace.step(i).output;
  return paragraph(output, "");
}

}  // namespace weft::reports
