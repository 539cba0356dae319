#include "hw/pipeline/study.h"

#include <fmt/format.h>

#include <set>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "hw/pipeline/dataflow/counter.h"

namespace weft::hw::pipeline {
namespace {

/// Gives the number of trips, if it is known.
std::optional<std::int64_t> take_loop(Program program, const Request& request, Stepping stepping, Study& result) {
  Loop loop = choose_loop(std::move(program), request.loop, request.loop_option);
  const std::optional<std::int64_t> counted = count_trips(loop.program, loop.block());
  if (counted && request.trips && counted != request.trips) {
    throw InputError(loop.block().ending().span, fmt::format("this loop makes {} trips, and not the {} of {}", *counted,
                                                             *request.trips, request.trips_option));
  }
  const std::optional<std::int64_t> trips = counted ? counted : request.trips;
  if (request.unroll) {
    Unrolled unrolled = unroll(loop, *request.unroll, trips, request.trips_option, stepping);
    loop = std::move(unrolled.loop);
    result.unrolling = unrolled.how;
    result.assembly = loop.program.source->text();
  }
  result.program = std::make_shared<const Program>(std::move(loop.program));
  result.blocks = Blocks(result.program->blocks).subspan(loop.index, 1);
  result.loop = &result.blocks.front();
  return trips;
}

void verify_as_written(Study& result, const Stopped& stopped) {
  require_labels(*result.program);
  result.schedule = schedule_as_written(*result.program);
  Verification verification = verify(*result.program, result.machine, result.schedule, stopped);
  std::set<std::tuple<HazardKind, const Instruction*, const Instruction*>> pairs;
  std::erase_if(verification.violations, [&](const Violation& violation) {
    return !pairs.emplace(violation.hazard.kind, violation.hazard.first, violation.hazard.second).second;
  });
  result.outcome = verification.complete ? Outcome::HazardFree : Outcome::Incomplete;
  if (!verification.violations.empty()) result.outcome = Outcome::Hazardous;
  result.verification = std::move(verification);
}

/// Reads back what is about to be handed out, as a user's own schedule.
void check_written(const Program& program, const Machine& machine, std::string assembly) {
  const Program again = read_rewritten(program, "the optimized code", std::move(assembly));
  if (!verify(again, machine, schedule_as_written(again), [] { return false; }).violations.empty())
    throw std::logic_error("the optimized code has a hazard");
}

void reorder(Study& result, const Request& request, const Stopped& stopped) {
  const Program& program = *result.program;
  const Optimized& optimized = result.optimized.emplace(optimize(program, result.blocks, result.machine, stopped));
  result.schedule = optimized.schedule;
  check_written(program, result.machine,
                write_assembly(program, result.machine, result.schedule, Nops::EveryEmptyCycle));
  result.assembly = write_assembly(program, result.machine, result.schedule, request.nops);
  std::vector<PathStep> path;
  for (const Block& block : result.blocks) path.push_back(order_of(block, result.schedule[block.index]));
  result.optimized_pass = simulate(program, result.machine, path);
  result.outcome = optimized.cycles == optimized.lower_bound ? Outcome::Optimal : Outcome::NearOptimal;
  if (!optimized.complete) result.outcome = Outcome::Incomplete;
}

void overlap(Study& result, const Stopped& stopped) {
  const auto with = [&](Renaming renaming) {
    ModuloSchedule found = modulo_schedule(*result.program, *result.loop, result.machine, renaming, stopped);
    if (found.interval != found.lower_bound) result.outcome = Outcome::Incomplete;
    return found;
  };
  result.modulo = {with(Renaming::Free), with(Renaming::None)};
}

Study::LoopTotal total_of(const Study& result, std::int64_t trips) {
  const Block& loop = *result.loop;
  const Unrolling unrolling = result.unrolling.value_or(Unrolling{});
  Study::LoopTotal total{trips, trips / unrolling.factor, result.analysis.loops.front().cycles};
  if (result.optimized) total.round_cycles = result.optimized->round(loop, result.machine);
  if (unrolling.peeled > 0 && result.optimized) {
    total.peeled_cycles = result.schedule[loop.index - 1].length() + result.schedule[loop.index].lead_in;
  } else if (unrolling.peeled > 0) {
    const std::vector path{PathStep::as_written(result.program->blocks[loop.index - 1])};
    const Run run = simulate(*result.program, result.machine, path);
    total.peeled_cycles = run.rows.back().enters[result.machine.execute] - result.machine.execute;
  }
  total.cycles = (total.rounds * total.round_cycles) + total.peeled_cycles;
  return total;
}

Study study_with(Stepping stepping, Program program, const Machine& machine, const Request& request,
                 const Stopped& stopped) {
  Study result{.machine = machine};
  std::optional<std::int64_t> trips;
  if (request.concerns_a_loop()) {
    trips = take_loop(std::move(program), request, stepping, result);
  } else {
    result.program = std::make_shared<const Program>(std::move(program));
    result.blocks = result.program->blocks;
  }
  for (const Block& block : result.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.pseudo) result.pseudo.push_back(&instruction);
    }
  }
  result.analysis = analyse(*result.program, result.blocks, machine);
  if (request.verify) verify_as_written(result, stopped);
  if (request.optimize || request.modulo) reorder(result, request, stopped);
  if (trips) result.total = total_of(result, *trips);
  return result;
}

}  // namespace

Study study(const Program& program, const Machine& machine, const Request& request, const Stopped& stopped) {
  Study result = study_with(Stepping::Last, program, machine, request, stopped);
  if (request.unroll && result.optimized && !stopped()) {
    // A pointer that steps first is ready for the branch in time, but the loads have to wait for it.
    Study other = study_with(Stepping::First, program, machine, request, stopped);
    if (other.optimized &&
        other.optimized->round(*other.loop, machine) < result.optimized->round(*result.loop, machine))
      result = std::move(other);
  }
  if (request.modulo) overlap(result, stopped);
  return result;
}

}  // namespace weft::hw::pipeline
