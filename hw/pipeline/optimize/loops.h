#pragma once

#include <cstddef>
#include <string>

#include "hw/pipeline/assembly/program.h"

namespace weft::hw::pipeline {

/// A program, and the block in it that branches to itself.
struct Loop {
  Program program;
  std::size_t index = 0;

  const Block& block() const { return program.blocks[index]; }
};

/// Returns the loop with this label, or the only one if that is empty. A loop that tests at its top and jumps back from
/// its bottom is rewritten to test at its bottom. Throws InputError.
Loop choose_loop(Program program, const std::string& label, const std::string& loop_option);

/// Returns a label made from `stem` that the program does not have.
std::string new_label(const Program& program, const std::string& stem);

/// Returns the program with other code in the place of a block, and the loop in it that has `label`.
Loop rewrite(const Program& program, const Block& block, const std::string& code, const std::string& label);

}  // namespace weft::hw::pipeline
