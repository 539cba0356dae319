#pragma once

#include <optional>
#include <vector>

#include "hw/pipeline/program.h"

namespace weft::hw::pipeline {

/// The registers that a program leaves to spare: it names them nowhere, and by the calling convention they can neither
/// belong to a caller nor be on their way to a callee.
class Scratch {
 public:
  explicit Scratch(const Program& program);

  /// One that has not been taken. For a double where they are paired, the next is taken with it.
  std::optional<Register> take(bool is_float, bool is_double = false);
  Registers taken() const { return taken_; }

 private:
  std::vector<Register> spare_;
  Registers used_;
  Registers taken_;
  bool paired_;
};

}  // namespace weft::hw::pipeline
