#include "hw/pipeline/scratch.h"

#include <algorithm>
#include <array>

#include "hw/pipeline/dialect.h"

namespace weft::hw::pipeline {
namespace {

/// Temporaries, then arguments and results, then those that a function must preserve. RISC-V can return an argument
/// without naming it, so its first two count among the last.
using Tiers = std::array<std::vector<int>, 3>;

/// How many tiers are to spare: all in a fragment, two in a file of functions that call nothing.
std::size_t tiers_to_spare(const Program& program) {
  std::size_t tiers = 3;
  for (const Block& block : program.blocks) {
    const Instruction& ending = block.ending();
    const bool indirect = ending.find(Operand::Kind::Target) == nullptr;
    const bool returns = ending.flow == Flow::Jump && indirect && ending.reads.has(return_address(program.isa));
    if (returns) tiers = std::min<std::size_t>(tiers, 2);
    if (ending.flow == Flow::Call || (ending.flow == Flow::Jump && !returns && !block.target)) tiers = 1;
  }
  return tiers;
}

}  // namespace

Scratch::Scratch(const Program& program) : used_(registers_used(program)), paired_(program.paired_doubles) {
  const bool mips = program.isa == Isa::Mips;
  const Tiers integers = mips ? Tiers{{{8, 9, 10, 11, 12, 13, 14, 15, 24, 25}, {2, 3, 4, 5, 6, 7}, {16, 17, 18, 19, 20, 21, 22, 23}}}
                              : Tiers{{{5, 6, 7, 28, 29, 30, 31}, {12, 13, 14, 15, 16, 17}, {10, 11, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27}}};
  const Tiers floats = mips ? Tiers{{{4, 6, 8, 10, 16, 18}, {0, 2, 12, 14}, {20, 22, 24, 26, 28, 30}}}
                            : Tiers{{{0, 1, 2, 3, 4, 5, 6, 7, 28, 29, 30, 31}, {12, 13, 14, 15, 16, 17}, {10, 11, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27}}};
  const std::size_t tiers = tiers_to_spare(program);
  for (std::size_t tier = 0; tier < tiers; ++tier) {
    for (const int number : integers[tier]) spare_.push_back(integer_register(number));
    for (const int number : floats[tier]) spare_.push_back(float_register(number));
  }
  // Some conventions of MIPS forbid the odd ones.
  const auto is_odd = [](Register reg) { return is_float(reg) && number_of(reg) % 2 == 1; };
  if (!mips || (tiers < 3 && paired_ && std::ranges::none_of(used_.members(), is_odd))) return;
  for (std::size_t tier = 0; tier < tiers; ++tier) {
    for (const int number : floats[tier]) spare_.push_back(float_register(number + 1));
  }
}

std::optional<Register> Scratch::take(bool is_float, bool is_double) {
  for (const Register reg : spare_) {
    if (pipeline::is_float(reg) != is_float || (is_double && paired_ && number_of(reg) % 2 == 1)) continue;
    const Registers needed{reg, is_double && paired_ ? float_register(number_of(reg) + 1) : reg};
    if (!(needed & (used_ | taken_)).empty()) continue;
    taken_ = taken_ | needed;
    return reg;
  }
  return std::nullopt;
}

}  // namespace weft::hw::pipeline
