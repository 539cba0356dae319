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

Leg order_of(const Block& block, const Timetable& timetable) {
  Leg leg{&block};
  for (const Bundle& bundle : timetable.cycles) leg.order.insert(leg.order.end(), bundle.begin(), bundle.end());
  if (block.delayed && timetable.cycles.back().empty()) leg.order.push_back(&nop());
  return leg;
}

}  // namespace weft::hw::pipeline
