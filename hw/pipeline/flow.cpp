#include "hw/pipeline/flow.h"

namespace weft::hw::pipeline {

ControlFlow::ControlFlow(const Program& program) : program_(program) {
  for (const Block& block : program.blocks) {
    if (block.address_taken) entry_points_.push_back(block.index);
    if (block.index > 0 && program.blocks[block.index - 1].ending().flow == Flow::Call)
      return_points_.push_back(block.index);
  }
}

std::vector<std::size_t> ControlFlow::targets(const Block& block) const {
  const Instruction& ending = block.ending();
  std::vector<std::size_t> targets;
  if (block.target) {
    targets = {*block.target};
  } else if (ending.flow == Flow::Jump) {
    targets = return_points_;
  }
  if (ending.transfers() && ending.find(Operand::Kind::Target) == nullptr && !returns(block))
    targets.insert(targets.end(), entry_points_.begin(), entry_points_.end());
  const bool may_come_straight_back = ending.flow == Flow::Call && (!block.target || !ending.reads.empty());
  if (may_come_straight_back && block.index + 1 < program_.blocks.size()) targets.push_back(block.index + 1);
  return targets;
}

bool ControlFlow::returns(const Block& block) const {
  return block.ending().flow == Flow::Jump && block.ending().reads.has(return_address(program_.isa));
}

}  // namespace weft::hw::pipeline
