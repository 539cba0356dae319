#pragma once

// What only the whole of a file shows.

#include <span>

#include "hw/pipeline/assembly/program.h"
#include "hw/pipeline/assembly/statements.h"

namespace weft::hw::pipeline {

/// By how the registers are spelt.
Isa guess_isa(std::span<const Statement> statements);

/// Adds to what each instruction reads and writes: its operands, the other halves of pairs, and what an assembler
/// overwrites unasked.
void complete_registers(Program& program);

/// All that any instruction reads or writes.
Registers registers_used(const Program& program);

/// A register in the style of the program's others.
std::string spell_like(const Program& program, Register reg);

}  // namespace weft::hw::pipeline
