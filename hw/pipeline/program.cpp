#include "hw/pipeline/program.h"

namespace weft::hw::pipeline {

void require_labels(const Program& program) {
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

}  // namespace weft::hw::pipeline
