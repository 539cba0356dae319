#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "reports/format/aligned.h"
#include "reports/hw/pipeline/report.h"

namespace weft::reports {

using namespace hw::pipeline;

namespace {

using Tone = Terminal::Tone;

std::string cite(const Instruction& instruction) {
  return fmt::format("{:>3} {}", instruction.span.source == nullptr ? "" : std::to_string(instruction.span.line()),
                     printable(instruction.text()));
}

std::string kind_and_subject(const Hazard& hazard) {
  return fmt::format("{}{}{}", name_of(hazard.kind), hazard.subject.empty() ? "" : " ", hazard.subject);
}

/// Instructions by cycles, in as many parts as the width of the terminal needs.
class Diagram {
 public:
  Diagram(const Run& run, const Machine& machine, const Terminal& terminal)
      : rows_(run.rows),
        machine_(machine),
        terminal_(terminal),
        cell_(std::max<std::size_t>(2, std::to_string(run.cycles).size())) {
    for (const std::string& stage : machine.stages) cell_ = std::max(cell_, count_characters(stage));
    for (const Row& row : rows_) margin_ = std::max(margin_, count_characters(cite(*row.instruction)));
    for (const ResolvedHazard& each : run.hazards) {
      if (each.bypass)
        bypasses_[each.second_row] += fmt::format("  {}: {}", each.hazard.subject, describe(*each.bypass, machine));
    }
  }

  std::string text() const {
    constexpr std::size_t room_for_bypass = 18;
    const std::size_t room = terminal_.columns - std::min(terminal_.columns, margin_ + room_for_bypass);
    const int cycles = std::max(machine_.last_stage() + 8, static_cast<int>(room / (cell_ + 1)));
    std::string text;
    for (std::size_t begin = 0, end = 0; begin < rows_.size(); begin = end) {
      for (++end; end < rows_.size() && rows_[end].enters.back() - rows_[begin].due <= cycles;) ++end;
      text += "\n" + part(begin, end);
    }
    return text;
  }

 private:
  std::string part(std::size_t begin, std::size_t end) const {
    const int first = rows_[begin].due;
    int last = first;
    for (std::size_t i = begin; i < end; ++i) last = std::max(last, rows_[i].enters.back());
    std::string head(margin_ + 1, ' ');
    for (int cycle = first; cycle < last; ++cycle) head += fmt::format(" {:<{}}", cycle, cycle + 1 < last ? cell_ : 1);
    std::string text = terminal_.paint(Tone::Faint, head) + "\n";
    for (std::size_t i = begin; i < end; ++i) {
      const std::string name = cite(*rows_[i].instruction);
      text += name + spaces_after(name, margin_ + 1);
      for (int cycle = first; cycle < rows_[i].enters.back(); ++cycle) text += " " + cell(rows_[i], cycle);
      text.erase(text.find_last_not_of(' ') + 1);
      if (bypasses_.contains(i)) text += terminal_.paint(Tone::Good, printable(bypasses_.at(i)));
      text += '\n';
    }
    return text;
  }

  std::string cell(const Row& row, int cycle) const {
    if (cycle < row.due) return spaces_after("", cell_);
    const auto stage = std::ranges::upper_bound(row.enters, cycle) - row.enters.begin() - 1;
    if (stage < 0 || (stage < machine_.execute && cycle > row.enters[stage]))
      return terminal_.paint(Tone::Bad, "--") + spaces_after("--", cell_);
    return printable(machine_.stages[stage]) + spaces_after(machine_.stages[stage], cell_);
  }

  std::span<const Row> rows_;
  const Machine& machine_;
  const Terminal& terminal_;
  std::size_t cell_;
  std::size_t margin_ = 0;
  std::map<std::size_t, std::string> bypasses_;  ///< by row
};

std::string hazards_text(const std::string& title, std::span<const ResolvedHazard> hazards, const Machine& machine) {
  if (hazards.empty()) return "";
  Rows table{{title, "", "", "cost", "cure"}};
  for (const ResolvedHazard& each : hazards) {
    table.push_back({kind_and_subject(each.hazard), cite(*each.hazard.first), cite(*each.hazard.second),
                     std::to_string(each.hazard.cost), cure_of(each, machine)});
  }
  return "\n" + aligned(table);
}

std::string violations_text(const Verification& verification, const Terminal& terminal) {
  std::string text;
  for (const Violation& each : verification.violations) {
    text += fmt::format("\n  {} in cycle {}, {}\n  {}\n  {}\n  {}\n",
                        terminal.paint(Tone::Strong, printable(kind_and_subject(each.hazard))), each.cycle,
                        printable(path_of(each)), cite(*each.hazard.first), cite(*each.hazard.second),
                        printable(explain(each)));
  }
  return text;
}

std::string blocks_text(const Study& study, const Optimized& optimized) {
  if (study.blocks.size() == 1) return "";
  Rows table{{"block", "as written", "list", "best", "bound"}};
  for (const Block& block : study.blocks) {
    const BlockLengths& lengths = optimized.lengths[block.index];
    if (lengths.as_written == lengths.lower_bound && lengths.greedy == lengths.lower_bound) continue;
    table.push_back({title_of(block)});
    for (const int length : {lengths.as_written, lengths.greedy, lengths.best, lengths.lower_bound})
      table.back().push_back(std::to_string(length));
  }
  return table.size() == 1 ? "" : "\n" + aligned(table);
}

std::string kernel_text(std::string_view title, const ModuloSchedule& overlap, const Terminal& terminal) {
  const std::string interval = overlap.interval > 0 ? std::to_string(overlap.interval) : "not found";
  std::string text = fmt::format("\n{} {}\n  {}\n", terminal.paint(Tone::Strong, "initiation interval " + interval),
                                 title, printable(limit_of(overlap)));
  Rows table{{"cycle", "stage", ""}};
  for (const auto& [instruction, time] : overlap.issues) {
    table.push_back({std::to_string((time % overlap.interval) + 1), std::to_string((time / overlap.interval) + 1),
                     instruction->text()});
  }
  return overlap.interval > 0 ? text + aligned(table) : text;
}

Tone tone_of(Outcome outcome) {
  if (outcome == Outcome::Hazardous) return Tone::Bad;
  return outcome == Outcome::Incomplete || outcome == Outcome::NearOptimal ? Tone::Warning : Tone::Good;
}

}  // namespace

std::string to_text(const Study& study, bool show_assembly, const Terminal& terminal) {
  std::string text = study.outcome == Outcome::Analysed
                         ? terminal.paint(Tone::Strong, headline_of(study))
                         : terminal.paint(tone_of(study.outcome), name_of(study.outcome)) + "  " + headline_of(study);
  text += fmt::format("\n  {} on {}\n", printable(study.program->source->path()), printable(describe(study.machine)));
  for (const std::string& note : notes_of(study)) text += fmt::format("  {}\n", printable(note));
  if (study.verification) {
    text += violations_text(*study.verification, terminal);
  } else if (study.optimized) {
    text += blocks_text(study, *study.optimized);
  } else {
    text += Diagram(study.analysis.pass, study.machine, terminal).text();
    text += hazards_text("hazard", study.analysis.pass.hazards, study.machine);
    text += hazards_text("if taken", study.analysis.taken, study.machine);
  }
  if (study.modulo) {
    text += kernel_text("with registers renamed freely", study.modulo->renamed, terminal);
    text += kernel_text("with the registers as they are", study.modulo->unrenamed, terminal);
  }
  if (!show_assembly || study.assembly.empty()) return text;
  const Source assembly("", study.assembly);
  for (unsigned line = 1; line < assembly.line_of(study.assembly.size()); ++line)
    text += fmt::format("{}{}\n", line == 1 ? "\n" : "", printable(assembly.line(line)));
  return text;
}

}  // namespace weft::reports
