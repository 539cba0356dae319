#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hw/pipeline/dataflow/aliasing.h"
#include "hw/pipeline/machine/machine.h"

namespace weft::hw::pipeline {

enum class HazardKind : std::uint8_t { Structural, Raw, War, Waw, Control };

/// Why one instruction must issue at least `gap` cycles after an earlier one.
struct Dependence {
  HazardKind kind = HazardKind::Raw;
  std::optional<Register> reg;  ///< the register, or none for memory
  int gap = 0;
};

/// Returns the register dependences. `live` are those that `first` wrote and nothing has overwritten since.
std::vector<Dependence> register_dependences(const Machine& machine, const Instruction& first, Registers live,
                                             const Instruction& second);

/// Returns the dependence between two accesses that conflict.
Dependence memory_dependence(const Machine& machine, const Instruction& first, const Instruction& second);

/// Two instructions that get in each other's way.
struct Hazard {
  HazardKind kind = HazardKind::Raw;
  const Instruction* first = nullptr;
  const Instruction* second = nullptr;
  std::string subject;  ///< the register, the unit or `memory`; empty for control
  int cost = 0;         ///< cycles by which `second` is, or would have to be, delayed
};

/// Returns the register as `second` spells it, or `memory`.
std::string subject_of(const Program& program, const Dependence& dependence, const Instruction& second);

/// A dependence between instructions, each given by its place in its block.
struct Arc {
  std::size_t from = 0;
  std::size_t to = 0;
  Dependence dependence;
  int distance = 0;  ///< the distance in rounds of a loop
};

/// Returns enough of a block's dependences to imply all others. Each goes forward.
std::vector<Arc> dependences_within(const Block& block, const Machine& machine, Aliasing& aliasing);

/// Returns the dependences from one block to another that runs right after it.
std::vector<Arc> dependences_across(const Block& first, const Block& second, const Machine& machine,
                                    Aliasing& aliasing);

/// Returns the dependences from one round of a loop to any later one.
std::vector<Arc> dependences_carried(const Block& loop, const Machine& machine, Aliasing& aliasing);

}  // namespace weft::hw::pipeline
