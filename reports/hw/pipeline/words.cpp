#include <fmt/format.h>

#include <array>

#include "reports/format/terminal.h"
#include "reports/hw/pipeline/report.h"

namespace weft::reports {

using namespace hw::pipeline;

namespace {

std::string cure_of_stall(const ResolvedHazard& resolved, const Machine& machine) {
  const Hazard& hazard = resolved.hazard;
  std::string spacing = machine.width() == 1
                            ? fmt::format("put {} between them", counted(hazard.cost, "independent instruction"))
                            : fmt::format("put {} of other work between them", counted(hazard.cost, "cycle"));
  if (hazard.kind == HazardKind::Control) {
    const bool earlier = machine.branch > machine.read;
    return fmt::format("{}predict the branch, or fill a delay slot",
                       earlier ? fmt::format("resolve branches in {}, ", machine.stages[machine.read]) : "");
  }
  if (hazard.subject == machine.units[Machine::memory_port].name) return "give instructions and data a memory each";
  if (hazard.kind == HazardKind::Structural) return fmt::format("{}, or add another {}", spacing, hazard.subject);
  if (hazard.subject == "memory") return spacing + "; --no-alias says that different pointers never meet";
  if (hazard.kind != HazardKind::Raw) return "write to another register, or " + spacing;
  if (resolved.saved_by_forwarding == hazard.cost) return "forward the value, or " + spacing;
  if (resolved.saved_by_forwarding == 0) return spacing;
  return fmt::format("{}; forwarding would save {}", spacing, resolved.saved_by_forwarding);
}

void add_loop_notes(const Study& study, std::vector<std::string>& notes) {
  const int factor = study.unrolling ? study.unrolling->factor : 1;
  for (const LoopTime& loop : study.analysis.loops) {
    std::string note =
        fmt::format("the loop at '{}': {} a round", title_of(*loop.block), counted(loop.cycles, "cycle"));
    int cycles = loop.cycles;
    if (study.optimized) {
      cycles = study.optimized->round(*loop.block, study.machine);
      note += fmt::format(" as written, {} as scheduled", cycles);
    }
    if (factor > 1)
      note += fmt::format(", {:.3g} for each of its {} trips", static_cast<double>(cycles) / factor, factor);
    notes.push_back(note);
  }
  if (const auto& total = study.total) {
    notes.push_back(fmt::format(
        "{} take {}: {} of {}{}", counted(total->trips, "trip"), counted(total->cycles, "cycle"),
        counted(total->rounds, "round"), total->round_cycles,
        total->peeled_cycles > 0 ? fmt::format(", and {} for the block with the trips left over", total->peeled_cycles)
                                 : ""));
  }
  const auto& how = study.unrolling;
  if (!how || factor == 1) return;
  notes.emplace_back(how->has_remainder_loop
                         ? "the number of trips is not known, so single trips run first until the rest divides evenly"
                         : "the unrolled code is right for that number of trips only");
  if (!how->scratch.empty()) notes.push_back(fmt::format("unrolling overwrites {}", fmt::join(how->scratch, ", ")));
  if (how->short_of_registers) notes.emplace_back("there are too few spare registers, so some copies share theirs");
}

}  // namespace

std::string_view name_of(HazardKind kind) {
  return std::array{"structural", "RAW", "WAR", "WAW", "control"}.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Outcome outcome) {
  return std::array{"analysed", "verified", "violated", "optimal", "near-optimal", "incomplete"}.at(
      static_cast<std::size_t>(outcome));
}

std::string headline_of(const Study& study) {
  const Run& pass = study.analysis.pass;
  if (const auto& verification = study.verification) {
    if (!verification->violations.empty()) return counted(verification->violations.size(), "hazard");
    return verification->complete ? "no hazard on any path" : "no hazard so far";
  }
  if (const auto& optimized = study.optimized) {
    const std::string bound = optimized->lower_bound < optimized->cycles
                                  ? fmt::format(", at least {}", with_commas(optimized->lower_bound))
                                  : "";
    return fmt::format("{}{}; {} by list scheduling, {} as written", counted(optimized->cycles, "cycle"), bound,
                       with_commas(optimized->greedy_cycles), with_commas(pass.cycles));
  }
  return fmt::format("{}, {}, {}, CPI {:.2f}", counted(pass.cycles, "cycle"), counted(pass.rows.size(), "instruction"),
                     counted(pass.stalls, "stall"), cpi_of(pass));
}

std::string describe(const Machine& machine) {
  std::vector<std::string> parts;
  if (machine.width() > 1) parts.push_back(fmt::format("up to {} instructions a cycle, in order", machine.width()));
  if (machine.read < machine.last_stage()) {
    parts.emplace_back(machine.forwarding ? "forwarding" : "no forwarding");
    parts.emplace_back(machine.split_register_file ? "split register file" : "no split register file");
  }
  if (machine.one_memory_port) parts.emplace_back("one memory port");
  if (machine.branch > 0) {
    parts.push_back(fmt::format(
        fmt::runtime(machine.predict_not_taken ? "branches predicted not taken until {}" : "branches stall until {}"),
        machine.stages[machine.branch]));
  }
  if (machine.counts_issue_only) parts.emplace_back("time ends with the last issue");
  return fmt::format("{}{}{}", machine.name, parts.empty() ? "" : ": ", fmt::join(parts, ", "));
}

std::vector<std::string> notes_of(const Study& study) {
  std::vector<std::string> notes;
  if (!study.verification) {
    if (study.loop != nullptr) notes.emplace_back("the figures are for one round of the loop");
    if (study.blocks.size() > 1)
      notes.emplace_back("the figures are for one pass through the listing, with no branch taken");
    add_loop_notes(study, notes);
  }
  if (study.outcome == Outcome::NearOptimal)
    notes.emplace_back("the least length of each block is proven, but not that they must wait for each other");
  if (const auto& designs = study.analysis.designs; designs && !study.verification && !study.optimized) {
    notes.push_back(fmt::format(
        "{:.10g} ns; single-cycle {:.10g} ns ({:.2f} times as long); multi-cycle at CPI {:.3g}, {:.10g} ns ({:.2f})",
        designs->pipelined, designs->single_cycle, designs->single_cycle / designs->pipelined, designs->multi_cycle_cpi,
        designs->multi_cycle, designs->multi_cycle / designs->pipelined));
  }
  if (study.program->options.no_alias)
    notes.emplace_back("assuming that different base registers and labels never overlap");
  if (!study.pseudo.empty()) {
    const Instruction& first = *study.pseudo.front();
    notes.push_back(fmt::format("assuming that {} as one instruction: '{}' on line {}{}",
                                study.pseudo.size() == 1 ? "a pseudo-instruction runs" : "pseudo-instructions each run",
                                first.text(), first.span.line(),
                                study.pseudo.size() > 1 ? fmt::format(" and {} more", study.pseudo.size() - 1) : ""));
  }
  return notes;
}

std::string describe(const ResolvedHazard::Bypass& bypass, const Machine& machine) {
  return fmt::format("{} to {}", machine.stages[bypass.from], machine.stages[bypass.to]);
}

std::string cure_of(const ResolvedHazard& resolved, const Machine& machine) {
  switch (resolved.resolution) {
    case ResolvedHazard::Resolution::Stall: return cure_of_stall(resolved, machine);
    case ResolvedHazard::Resolution::SplitRegisterFile:
      return "written and read in one cycle, by the split register file";
    case ResolvedHazard::Resolution::DelaySlot: return "covered by the delay slot";
    case ResolvedHazard::Resolution::Prediction: return "predicted not taken";
    case ResolvedHazard::Resolution::Forwarding:
    case ResolvedHazard::Resolution::OtherStall: break;
  }
  return resolved.bypass ? "forwarded from " + describe(*resolved.bypass, machine) : "over during another stall";
}

std::string explain(const Violation& violation) {
  const Hazard& hazard = violation.hazard;
  const std::string when =
      violation.distance == 0 ? "in the same cycle" : counted(violation.distance, "cycle") + " later";
  const std::string cure = fmt::format("put {} between them", counted(hazard.cost, "more cycle"));
  switch (hazard.kind) {
    case HazardKind::Raw:
      return fmt::format("the second issues {}, before {} is ready; {}", when, hazard.subject, cure);
    case HazardKind::War:
      return fmt::format("the second issues {} and overwrites {} too soon; {}", when, hazard.subject, cure);
    case HazardKind::Waw:
      return fmt::format("the second issues {}, and does not write {} last; {}", when, hazard.subject, cure);
    case HazardKind::Structural:
      return fmt::format("the second issues {}, and finds no {} free; {}", when, hazard.subject, cure);
    case HazardKind::Control: break;
  }
  return fmt::format(
      "the second is fetched before the branch is resolved, so it runs even if that is taken; put {} after "
      "the branch, or see --delay-slots and --branches",
      counted(hazard.cost, "more nop"));
}

std::string path_of(const Violation& violation) {
  std::string path = "from " + title_of(*violation.start);
  for (const Violation::Outcome& outcome : violation.path) {
    path += fmt::format(", {} on line {} {}", outcome.branch->written_mnemonic, outcome.branch->span.line(),
                        outcome.taken ? "taken" : "not taken");
  }
  return path;
}

std::string limit_of(const ModuloSchedule& overlap) {
  if (overlap.interval != overlap.lower_bound) return fmt::format("not proven; at least {}", overlap.lower_bound);
  const ModuloSchedule::ResourceBound& resource = overlap.resource;
  const ModuloSchedule::RecurrenceBound& recurrence = overlap.recurrence;
  if (overlap.interval == resource.interval) {
    return fmt::format("set by the {}: a round takes {}, and the machine has {}", resource.unit,
                       counted(resource.cycles, "cycle") + " of it", resource.count);
  }
  if (overlap.interval > recurrence.interval) {
    return fmt::format("units alone would allow {} and recurrences alone {}, but Z3 refutes all below {}",
                       resource.interval, recurrence.interval, overlap.interval);
  }
  std::vector<std::string> chain;
  chain.reserve(recurrence.cycle.size());
  for (const Instruction* const instruction : recurrence.cycle) chain.push_back(instruction->text());
  return fmt::format("set by a recurrence of {} in {}: {}", counted(recurrence.latency, "cycle"),
                     counted(recurrence.rounds, "round"), fmt::join(chain, " -> "));
}

std::string title_of(const Block& block) {
  return block.labels.empty() ? fmt::format("line {}", block.instructions.front().span.line()) : block.labels.back();
}

double cpi_of(const Run& run) { return run.cycles / static_cast<double>(run.rows.size()); }

}  // namespace weft::reports
