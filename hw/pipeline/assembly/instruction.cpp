#include "hw/pipeline/assembly/instruction.h"

#include <algorithm>

namespace weft::hw::pipeline {

std::string Operand::text() const {
  if (kind == Kind::Register) return reg_text;
  return reg ? value_text + "(" + reg_text + ")" : value_text;
}

const Operand* Instruction::find(Operand::Kind kind) const {
  const auto found = std::ranges::find(operands, kind, &Operand::kind);
  return found == operands.end() ? nullptr : &*found;
}

std::string Instruction::text() const {
  std::string result = written_mnemonic;
  for (const Operand& operand : operands) result += (&operand == operands.data() ? " " : ", ") + operand.text();
  return result;
}

const Instruction& nop() {
  static const Instruction instruction{.written_mnemonic = "nop", .mnemonic = "nop"};
  return instruction;
}

Instruction retargeted(Instruction branch, const std::string& label) {
  for (Operand& operand : branch.operands) {
    if (operand.kind == Operand::Kind::Target) operand.value_text = label;
  }
  return branch;
}

}  // namespace weft::hw::pipeline
