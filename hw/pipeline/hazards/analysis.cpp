#include "hw/pipeline/hazards/analysis.h"

namespace weft::hw::pipeline {
namespace {

/// A multi-cycle design spends a cycle in each stage that an instruction has work for.
int cycles_unpipelined(const Machine& machine, const Instruction& instruction) {
  const int through_execute = machine.execute + machine.executing(instruction);
  if (instruction.transfers()) return through_execute;
  const int accessing = instruction.accesses_memory() ? machine.memory - machine.execute : 0;
  return through_execute + accessing + (instruction.is_store() ? 0 : machine.last_stage() - machine.memory);
}

Designs compare_designs(const Machine& machine, const Run& pass) {
  const auto count = static_cast<double>(pass.rows.size());
  double cycles = 0;
  for (const Row& row : pass.rows) cycles += cycles_unpipelined(machine, *row.instruction);
  const double cpi = machine.multi_cycle_cpi.value_or(cycles / count);
  return {count * machine.single_cycle_clock, count * cpi * machine.clock, cpi, pass.cycles * machine.clock};
}

void follow_branch(const Program& program, const Machine& machine, const Block& from, const Block& to,
                   Analysis& analysis) {
  // A loop needs a few rounds to settle.
  std::vector<PathStep> path(from.loops() ? 4 : 1, PathStep::as_written(from, true));
  path.push_back(PathStep::as_written(to));
  const Run run = simulate(program, machine, path);
  const std::size_t last = path.size() - 1;
  for (const ResolvedHazard& resolved : run.hazards) {
    const bool crosses = run.rows[resolved.first_row].step < last && run.rows[resolved.second_row].step == last;
    const bool in_pass = resolved.hazard.kind == HazardKind::Control && &from != &to &&
                         machine.bubbles(from) == machine.bubbles(from, true);
    if (crosses && !in_pass && resolved.hazard.cost > 0) analysis.taken.push_back(resolved);
  }
  if (!from.loops()) return;
  const Row& round_before = run.rows[run.rows.size() - 1 - from.instructions.size()];
  analysis.loops.push_back({&from, run.rows.back().enters[machine.execute] - round_before.enters[machine.execute]});
}

}  // namespace

Analysis analyse(const Program& program, Blocks blocks, const Machine& machine) {
  std::vector<PathStep> path;
  for (const Block& block : blocks) path.push_back(PathStep::as_written(block));
  Analysis analysis{simulate(program, machine, path)};
  for (const Block& block : blocks) {
    if (block.target) follow_branch(program, machine, block, program.blocks[*block.target], analysis);
  }
  if (machine.has_clocks()) analysis.designs = compare_designs(machine, analysis.pass);
  return analysis;
}

}  // namespace weft::hw::pipeline
