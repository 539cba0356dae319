#include "hw/pipeline/optimize/scratch.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>

#include "hw/pipeline/assembly/program.h"

namespace weft::hw::pipeline {
namespace {

constexpr Register hi = Register::Hi;
constexpr Register lo = Register::Lo;

struct Convention {
  Registers temporaries;
  Registers arguments;
  Registers results;
  Registers saved;
};

/// The registers from the first to the last of each range.
Registers ranges(std::initializer_list<std::pair<int, int>> integers,
                 std::initializer_list<std::pair<int, int>> floats) {
  Registers set;
  for (const auto& [first, last] : integers) {
    for (int number = first; number <= last; ++number) set.add(integer_register(number));
  }
  for (const auto& [first, last] : floats) {
    for (int number = first; number <= last; ++number) set.add(float_register(number));
  }
  return set;
}

Convention convention_of(const Program& program) {
  const auto says = [&](std::string_view word) { return program.source->text().find(word) != std::string_view::npos; };
  if (says(".mdebug.abi64") || says(".mdebug.abiN32")) {
    return {ranges({{12, 15}, {24, 25}}, {{4, 11}}), ranges({{4, 11}}, {{12, 19}}), ranges({{2, 3}}, {{0, 3}}),
            ranges({{16, 23}}, {{20, 31}})};
  }
  if (program.isa == Isa::Mips) {
    return {ranges({{8, 15}, {24, 25}}, {{4, 11}, {16, 19}}), ranges({{4, 7}}, {{12, 15}}), ranges({{2, 3}}, {{0, 3}}),
            ranges({{16, 23}}, {{20, 31}})};
  }
  return {ranges({{5, 7}, {28, 31}}, {{0, 7}, {28, 31}}), ranges({{10, 17}}, {{10, 17}}),
          ranges({{10, 11}}, {{10, 11}}), ranges({{9, 9}, {18, 27}}, {{8, 9}, {18, 27}})};
}

/// Which registers hold a value that may yet be read.
class Liveness {
 public:
  explicit Liveness(const Program& program)
      : flow_(program),
        convention_(convention_of(program)),
        named_(registers_used(program) - Registers{hi, lo}),
        at_start_(program.blocks.size()) {
    for (bool grown = true; grown;) {
      grown = false;
      for (const Block& block : std::views::reverse(program.blocks)) {
        const Registers live = through(block, at_end(block));
        grown |= live != at_start_[block.index];
        at_start_[block.index] = live;
      }
    }
  }

  Registers at_end(const Block& block) const {
    const Instruction& ending = block.ending();
    Registers live;
    for (const std::size_t target : flow_.targets(block)) live = live | at_start_[target];
    if (block.falls_through() || ending.flow == Flow::Call) {
      const bool last = block.index + 1 == at_start_.size();
      live = live | (last ? named_ : at_start_[block.index + 1]);
    }
    if (block.target || !ending.transfers()) return live;
    if (flow_.returns(block)) return live | convention_.results | convention_.saved;
    // A jump through another register may be a return too.
    if (ending.flow != Flow::Call) live = live | (block.ends_indirectly() ? convention_.results : named_);
    return block.falls_through() ? live : live | convention_.arguments | convention_.saved;
  }

 private:
  static Registers through(const Block& block, Registers live) {
    for (const Instruction& instruction : std::views::reverse(block.instructions)) {
      const bool annullable = block.ending().flow == Flow::Likely && &instruction == &block.instructions.back();
      const bool certain = !annullable && instruction.flow != Flow::Barrier;
      live = (certain ? live - instruction.writes : live) | instruction.reads;
    }
    return live;
  }

  ControlFlow flow_;
  Convention convention_;
  Registers named_;
  std::vector<Registers> at_start_;
};

}  // namespace

Scratch::Scratch(const Program& program, const Block& loop)
    : busy_(Liveness(program).at_end(loop)), paired_(program.paired_doubles) {
  hi_lo_spare_ = !busy_.has(hi) && !busy_.has(lo);
  for (const Instruction& instruction : loop.instructions) busy_ = busy_ | instruction.reads | instruction.writes;
  const Convention convention = convention_of(program);
  for (const Registers group : {convention.temporaries, convention.arguments | convention.results, convention.saved})
    std::ranges::copy(group.members(), std::back_inserter(candidates_));
  // Some conventions of MIPS forbid the odd ones.
  const Registers named = registers_used(program);
  const auto is_odd = [&](Register reg) { return paired_ && is_float(reg) && number_of(reg) % 2 == 1; };
  if (program.source->text().find("nooddspreg") != std::string_view::npos) std::erase_if(candidates_, is_odd);
  std::ranges::stable_sort(candidates_, {}, [&](Register reg) { return std::pair{is_odd(reg), named.has(reg)}; });
}

std::optional<Register> Scratch::take(bool is_float, bool is_double) {
  for (const Register reg : candidates_) {
    if (pipeline::is_float(reg) != is_float || (is_double && paired_ && number_of(reg) % 2 == 1)) continue;
    const Registers needed{reg, is_double && paired_ ? float_register(number_of(reg) + 1) : reg};
    if (!(needed & (busy_ | taken_)).empty()) continue;
    taken_ = taken_ | needed;
    return reg;
  }
  return std::nullopt;
}

bool Scratch::take_hi_lo() {
  if (hi_lo_spare_) taken_ = taken_ | Registers{hi, lo};
  return hi_lo_spare_;
}

}  // namespace weft::hw::pipeline
