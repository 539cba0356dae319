#pragma once

#include <optional>
#include <vector>

#include "hw/pipeline/assembly/program.h"

namespace weft::hw::pipeline {

/// The registers that are to spare in and around a loop. It does not use them, and nothing reads what they hold: no
/// instruction of the file, and by the calling convention no caller or callee outside it. Where a fragment runs off its
/// end, every register that it names counts as read.
class Scratch {
 public:
  Scratch(const Program& program, const Block& loop);

  /// Takes a register that has not been taken. For a double where they are paired, the next is taken with it.
  std::optional<Register> take(bool is_float, bool is_double = false);
  /// Takes HI and LO, and returns whether they were to spare.
  bool take_hi_lo();
  Registers taken() const { return taken_; }

 private:
  std::vector<Register> candidates_;
  Registers busy_;
  Registers taken_;
  bool hi_lo_spare_ = false;
  bool paired_;
};

}  // namespace weft::hw::pipeline
