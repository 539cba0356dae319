#pragma once

#include <cstddef>

#include "hw/pipeline/assembly/program.h"
#include "hw/pipeline/assembly/symbols.h"

namespace weft::hw::pipeline {

/// Returns the instruction that statement number `index` spells. Its register sets hold only the implicit registers:
/// the rest depends on the whole file. Throws InputError.
Instruction decode(const Program& program, const Statement& statement, std::size_t index, const Symbols& symbols);

/// Returns whether the immediate field of an instruction holds `number` as it is.
bool fits_immediate(Isa isa, std::int64_t number);

}  // namespace weft::hw::pipeline
