#include <ranges>

#include "base/spelling.h"
#include "hw/pipeline/assembly/opcodes.h"
#include "hw/pipeline/assembly/program.h"

namespace weft::hw::pipeline {
namespace {

auto instructions_of(auto& program) {
  return program.blocks | std::views::transform(&Block::instructions) | std::views::join;
}

struct Dialect {
  bool dollars = false;  ///< it is for a real assembler, and not from a textbook
  bool odd_doubles = false;
  bool names_at = false;
  bool reads_hi_lo = false;
  bool doublewords = false;
};

Dialect dialect_of(const Program& program) {
  Dialect dialect;
  for (const Instruction& instruction : instructions_of(program)) {
    dialect.doublewords |= instruction.mnemonic.starts_with("dadd") || instruction.mnemonic.starts_with("dsub");
    dialect.reads_hi_lo |= instruction.reads.has(Register::Hi) || instruction.reads.has(Register::Lo);
    for (const Operand& operand : instruction.operands) {
      dialect.dollars |= operand.reg_text.starts_with('$');
      dialect.names_at |= operand.reg == Register::At && operand.reg_text.starts_with('$');
      dialect.odd_doubles |= operand.is_double && operand.reg && number_of(*operand.reg) % 2 == 1;
    }
  }
  return dialect;
}

void add_operands(Instruction& instruction, bool paired_doubles, bool paired_integers) {
  Registers address;
  for (const Operand& operand : instruction.operands) {
    if (!operand.reg) continue;
    Registers named{*operand.reg, operand.index.value_or(Register::Zero)};
    const bool integer_pair = paired_integers && operand.kind == Operand::Kind::Register && is_integer(*operand.reg) &&
                              number_of(*operand.reg) < 31;
    const auto next = static_cast<Register>(static_cast<int>(*operand.reg) + 1);
    if (integer_pair || (operand.is_double && paired_doubles)) named.add(next);
    if (integer_pair) instruction.implicit = instruction.implicit | named;
    if (operand.index) instruction.implicit.add(*operand.index);
    if (operand.read) instruction.reads = instruction.reads | named;
    if (operand.written) instruction.writes = instruction.writes | named;
    if (operand.kind == Operand::Kind::Address) address = named;
  }
  if (instruction.is_store()) instruction.stored = instruction.reads - address;
}

}  // namespace

Isa guess_isa(std::span<const Statement> statements) {
  int for_mips = 0;
  for (const Statement& statement : statements) {
    if (statement.kind != Statement::Kind::Instruction) continue;
    const std::string mnemonic = lower_case(statement.word.text());
    for_mips += static_cast<int>(opcodes(Isa::Mips).contains(mnemonic)) -
                static_cast<int>(opcodes(Isa::RiscV).contains(mnemonic));
    for (const std::string& operand : split_operands(statement.rest.text())) {
      if (parse_register(Isa::RiscV, operand)) {
        const std::optional<Register> also = parse_register(Isa::Mips, operand);
        for_mips -= also && is_float(*also) ? 0 : 1;
      } else if (parse_register(Isa::Mips, operand)) {
        ++for_mips;
      }
    }
  }
  return for_mips >= 0 ? Isa::Mips : Isa::RiscV;
}

void complete_registers(Program& program) {
  const Dialect dialect = dialect_of(program);
  const bool mips = program.isa == Isa::Mips;
  program.paired_doubles = mips && !dialect.odd_doubles;
  for (Instruction& instruction : instructions_of(program)) {
    // To a 32-bit assembler, `ld $t0` loads $t0 and $t1.
    const bool integer_pair = mips && dialect.dollars && !dialect.doublewords &&
                              among(instruction.mnemonic, "ld sd mtc1.d mfc1.d") && instruction.type != Class::FpLoad &&
                              instruction.type != Class::FpStore;
    instruction.pseudo = integer_pair || (instruction.pseudo && (!mips || dialect.dollars));
    // These matter only to a program that looks.
    if (mips && instruction.pseudo && dialect.names_at) instruction.writes.add(Register::At);
    if (dialect.reads_hi_lo && (instruction.type == Class::Multiply || instruction.type == Class::Divide))
      instruction.writes = instruction.writes | Registers{Register::Hi, Register::Lo};
    instruction.implicit = instruction.reads | instruction.writes;
    add_operands(instruction, program.paired_doubles, integer_pair);
  }
}

Registers registers_used(const Program& program) {
  Registers used;
  for (const Instruction& instruction : instructions_of(program)) used = used | instruction.reads | instruction.writes;
  return used;
}

std::string spell_like(const Program& program, Register reg) {
  for (const Instruction& instruction : instructions_of(program)) {
    for (const Operand& operand : instruction.operands) {
      if (operand.written && operand.reg && is_float(*operand.reg) == is_float(reg))
        return spell(program.isa, reg, operand.reg_text);
    }
  }
  return spell(program.isa, reg);
}

}  // namespace weft::hw::pipeline
