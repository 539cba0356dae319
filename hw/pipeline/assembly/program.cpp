#include "hw/pipeline/assembly/program.h"

#include <algorithm>

namespace weft::hw::pipeline {
namespace {

bool only_jumps(const Block& block) {
  return block.ending().flow == Flow::Jump && block.target &&
         std::all_of(block.instructions.data(), &block.ending(),
                     [](const Instruction& each) { return each.type == Class::Nop; });
}

/// The second entry of a row of jumps, which only an offset from the label of the first can reach.
const Block* find_entry_by_offset(const Program& program) {
  const auto dispatches = [&](const Block& block) {
    return block.ends_indirectly() && !block.ending().reads.has(return_address(program.isa));
  };
  if (std::ranges::none_of(program.blocks, dispatches)) return nullptr;
  const auto table = std::ranges::adjacent_find(program.blocks, [](const Block& first, const Block& second) {
    return first.address_taken && only_jumps(first) && second.mentions == 0 && only_jumps(second);
  });
  return table == program.blocks.end() ? nullptr : &*(table + 1);
}

}  // namespace

void require_labels(const Program& program) {
  if (const Block* const entry = find_entry_by_offset(program); entry != nullptr) {
    throw InputError(entry->ending().span,
                     "this jump can be reached only by its address; make the table one of labels, with .word");
  }
  for (const Block& block : program.blocks) {
    const Instruction& ending = block.ending();
    const Operand* const target = ending.find(Operand::Kind::Target);
    if (target != nullptr && (target->value.symbol.empty() || target->value.symbol == "." || target->value.number != 0))
      throw InputError(ending.span, "the target must be a label, so that it is known which instruction comes next");
    if (ending.mnemonic == "auipc" && ending.operands[1].value.is_number())
      throw InputError(ending.span, "the result depends on where this instruction is; use a label and %pcrel_hi");
  }
}

std::string name_in(const Program& program, const Instruction& instruction, Register reg) {
  for (const Operand& operand : instruction.operands) {
    if (operand.reg == reg && reg < Register::Flag0) return operand.reg_text;
  }
  return spell(program.isa, reg);
}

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
