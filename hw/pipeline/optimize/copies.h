#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "hw/pipeline/optimize/scratch.h"

namespace weft::hw::pipeline {

/// Where a pointer is stepped: where the loop did it, in the last copy, or ahead of all copies.
enum class Stepping : std::uint8_t { Last, First };

/// Several rounds of a loop as one stretch of code that leaves the program's registers and its memory as they would.
/// A register that only steps along addresses is stepped once, and the offsets make up for it.
/// What the other copies write goes to spare registers, as long as there are any.
class Copies {
 public:
  Copies(const Program& program, const Block& loop, int count, Scratch scratch, Stepping stepping);

  /// Returns the code, with the last copy's branch going to `label`, or without the branch if that is empty.
  std::string text(const std::string& label) const;

  Registers scratch() const { return scratch_.taken(); }
  bool short_of_registers() const { return short_of_registers_; }

 private:
  using Names = std::map<Register, Register>;

  const Instruction* update_of(Register reg) const;
  bool can_step_once(Register reg, std::int64_t step) const;
  bool only_feeds_branch(const Instruction& instruction) const;
  bool steps_a_pointer(const Instruction& instruction) const;
  bool kept_in_every_copy(const Instruction& instruction) const;
  void choose_names();
  Instruction copy_of(const Instruction& instruction, int copy, Names& current) const;

  const Program& program_;
  const Block& loop_;
  int count_;
  Scratch scratch_;
  Stepping stepping_;
  std::map<Register, std::int64_t> stepped_once_;
  std::vector<Names> names_;  ///< where each copy writes each register
  bool short_of_registers_ = false;
};

}  // namespace weft::hw::pipeline
