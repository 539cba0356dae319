#include "hw/pipeline/hazards/timetable.h"

namespace weft::hw::pipeline {

Schedule schedule_as_written(const Program& program) {
  Schedule schedule;
  for (const Block& block : program.blocks) {
    std::vector<Bundle>& cycles = schedule.emplace_back().cycles;
    for (const Instruction& instruction : block.instructions) {
      const bool in_slot = block.delayed && &instruction == &block.instructions.back();
      if (instruction.shares_cycle && (cycles.empty() || in_slot)) {
        throw InputError(instruction.span,
                         "this must start a cycle of its own, since it follows a branch, a system call or a label");
      }
      if (!instruction.shares_cycle) cycles.emplace_back();
      if (instruction.type != Class::Nop) cycles.back().push_back(&instruction);
    }
  }
  return schedule;
}

PathStep order_of(const Block& block, const Timetable& timetable) {
  PathStep step{&block};
  for (const Bundle& bundle : timetable.cycles) step.order.insert(step.order.end(), bundle.begin(), bundle.end());
  if (block.delayed && timetable.cycles.back().empty()) step.order.push_back(&nop());
  return step;
}

}  // namespace weft::hw::pipeline
