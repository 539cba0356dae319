#include "hw/pipeline/dataflow/flow.h"

namespace weft::hw::pipeline {

ControlFlow::ControlFlow(const Program& program) : program_(program) {
  for (const Block& block : program.blocks) {
    if (block.address_taken) entry_points_.push_back(block.index);
    if (block.index > 0 && program.blocks[block.index - 1].ending().flow == Flow::Call)
      return_points_.push_back(block.index);
    for (const Instruction& each : block.instructions) {
      computes_return_address_ |=
          each.writes.has(return_address(program.isa)) && each.flow != Flow::Call && each.type != Class::Load;
    }
  }
}

std::vector<std::size_t> ControlFlow::targets(const Block& block) const {
  const Instruction& ending = block.ending();
  const bool calls = ending.flow == Flow::Call;
  std::vector<std::size_t> targets;
  if (block.target) targets = {*block.target};
  if (!calls && (block.leaves_file || block.ends_indirectly())) targets = return_points_;
  if (block.ends_indirectly() && (!returns(block) || computes_return_address_))
    targets.insert(targets.end(), entry_points_.begin(), entry_points_.end());
  const bool is_conditional = !block.ends_indirectly() && !ending.reads.empty();
  const bool may_come_straight_back = calls && (block.leaves_file || block.ends_indirectly() || is_conditional);
  if (may_come_straight_back && block.index + 1 < program_.blocks.size()) targets.push_back(block.index + 1);
  return targets;
}

bool ControlFlow::returns(const Block& block) const {
  return block.ending().flow == Flow::Jump && block.ending().reads.has(return_address(program_.isa));
}

}  // namespace weft::hw::pipeline
