#include "hw/pipeline/optimize/copies.h"

#include <algorithm>
#include <utility>

#include "base/spelling.h"
#include "hw/pipeline/assembly/decoder.h"
#include "hw/pipeline/dataflow/values.h"
#include "hw/pipeline/optimize/writer.h"

namespace weft::hw::pipeline {
namespace {

void add_to(Operand& operand, std::int64_t amount) {
  if (amount == 0) return;
  Expression& value = operand.value;
  value.number += amount;
  const std::string sign = !value.symbol.empty() && value.number >= 0 ? "+" : "";
  operand.value_text =
      (operand.value_text.starts_with('#') ? "#" : "") + value.symbol + sign + std::to_string(value.number);
}

/// The sign with which an update applies its immediate.
std::int64_t direction_of(const Instruction& update) {
  return update.mnemonic.find("sub") == std::string::npos ? 1 : -1;
}

/// How a loop uses a register that it writes.
struct Usage {
  bool renamable = true;
  bool is_double = false;
  bool carried = false;  ///< it is read before it is written
  bool written = false;
  bool read_by_others = false;
};

Usage usage_of(const Program& program, const Block& loop, Register reg) {
  Usage usage;
  std::optional<bool> is_double;
  for (const Instruction& instruction : loop.instructions) {
    usage.renamable &= !instruction.implicit.has(reg);
    usage.carried |= !usage.written && instruction.reads.has(reg);
    usage.written |= instruction.writes.has(reg);
    usage.read_by_others |= instruction.reads.has(reg) && !instruction.writes.has(reg) && !instruction.transfers();
    for (const Operand& operand : instruction.operands) {
      if (!operand.reg) continue;
      const bool pair = operand.is_double && program.paired_doubles;
      // Halves of a pair cannot be renamed apart, nor an operand that is both read and written.
      if (pair && static_cast<int>(*operand.reg) + 1 == static_cast<int>(reg)) usage.renamable = false;
      if (operand.reg != reg) continue;
      usage.renamable &= !(operand.read && operand.written) && is_double.value_or(pair) == pair;
      is_double = pair;
    }
  }
  usage.is_double = is_double.value_or(false);
  usage.renamable &= is_double.has_value() && reg < Register::Hi;
  return usage;
}

bool names(const Block& loop, Register reg) {
  return std::ranges::any_of(loop.instructions, [&](const Instruction& instruction) {
    return std::ranges::count(instruction.operands, reg, &Operand::reg) > 0;
  });
}

}  // namespace

Copies::Copies(const Program& program, const Block& loop, int count, Scratch scratch, Stepping stepping)
    : program_(program), loop_(loop), count_(count), scratch_(std::move(scratch)), stepping_(stepping), names_(count) {
  for (const auto& [reg, step] : steps_of(loop)) {
    if (step != 0 && can_step_once(reg, step)) stepped_once_[reg] = step;
  }
  choose_names();
}

/// The one instruction that writes `reg`, if it just adds a number to it.
const Instruction* Copies::update_of(Register reg) const {
  const auto writes = [&](const Instruction& instruction) { return instruction.writes.has(reg); };
  if (std::ranges::count_if(loop_.instructions, writes) != 1) return nullptr;
  const Instruction& update = *std::ranges::find_if(loop_.instructions, writes);
  const bool adds = update.operands.size() == 3 && update.operands[1].reg == reg &&
                    update.operands[2].kind == Operand::Kind::Immediate && update.operands[2].value.is_number();
  return adds && update.writes == Registers{reg} ? &update : nullptr;
}

bool Copies::can_step_once(Register reg, std::int64_t step) const {
  const Instruction* const update = update_of(reg);
  // Memory below the stack pointer is not safe from interrupts.
  const bool is_stack = reg == stack_pointer(program_.isa);
  if (update == nullptr || is_stack || !fits_immediate(program_.isa, step * count_ * direction_of(*update)))
    return false;
  return std::ranges::all_of(loop_.instructions, [&](const Instruction& instruction) {
    if (!instruction.reads.has(reg) || &instruction == update) return true;
    if (&instruction == &loop_.ending() || only_feeds_branch(instruction)) return &instruction > update;
    const Operand* const address = instruction.find(Operand::Kind::Address);
    return address != nullptr && address->reg == reg && address->value.known && !instruction.implicit.has(reg) &&
           std::ranges::count(instruction.operands, reg, &Operand::reg) == 1 &&
           fits_immediate(program_.isa, address->value.number - (stepping_ == Stepping::First ? step * count_ : 0)) &&
           fits_immediate(program_.isa, address->value.number + (step * (count_ - 1)));
  });
}

bool Copies::only_feeds_branch(const Instruction& instruction) const {
  if (!among(instruction.mnemonic, "slt sltu slti sltiu") || &instruction > &loop_.ending()) return false;
  return std::ranges::all_of(loop_.instructions, [&](const Instruction& other) {
    return &other == &loop_.ending() || (other.reads & instruction.writes).empty();
  });
}

bool Copies::steps_a_pointer(const Instruction& instruction) const {
  const std::vector<Register> written = instruction.writes.members();
  return written.size() == 1 && stepped_once_.contains(written[0]);
}

bool Copies::kept_in_every_copy(const Instruction& instruction) const {
  return &instruction != &loop_.ending() && instruction.type != Class::Nop && !only_feeds_branch(instruction) &&
         !steps_a_pointer(instruction);
}

void Copies::choose_names() {
  Registers written;
  for (const Instruction& instruction : loop_.instructions) {
    if (kept_in_every_copy(instruction)) written = written | instruction.writes;
  }
  // Temporaries gain most. A sum that only adds to itself gains nothing.
  std::vector<std::pair<Register, Usage>> candidates;
  for (const Register reg : written.members()) {
    const Usage usage = usage_of(program_, loop_, reg);
    const bool half_named = usage.is_double && names(loop_, float_register(number_of(reg) + 1));
    if (usage.renamable && !half_named && (!usage.carried || usage.read_by_others)) candidates.emplace_back(reg, usage);
  }
  std::ranges::stable_sort(candidates, {}, [](const auto& candidate) { return candidate.second.carried; });
  // The last copy keeps the program's names. When there are no more, a copy takes those of one as far away as can be.
  std::map<Register, int> names_taken;
  for (int copy = count_ - 2; copy >= 0; --copy) {
    for (const auto& [reg, usage] : candidates) {
      if (const std::optional<Register> spare = scratch_.take(is_float(reg), usage.is_double)) {
        names_[copy][reg] = *spare;
        ++names_taken[reg];
        continue;
      }
      short_of_registers_ = true;
      const Names& reused = names_[copy + names_taken[reg] + 1];
      if (reused.contains(reg)) names_[copy][reg] = reused.at(reg);
    }
  }
}

/// `current` says where the value of each register is.
Instruction Copies::copy_of(const Instruction& instruction, int copy, Names& current) const {
  Instruction result = instruction;
  const auto rename = [&](Operand& operand, Register reg, const Names& names) {
    if (names.contains(reg)) operand.reg_text = spell(program_.isa, names.at(reg), operand.reg_text);
  };
  for (Operand& operand : result.operands) {
    if (!operand.reg) continue;
    rename(operand, *operand.reg, operand.written ? names_[copy] : current);
    if (!stepped_once_.contains(*operand.reg)) continue;
    const std::int64_t step = stepped_once_.at(*operand.reg);
    const bool after_update = &instruction > update_of(*operand.reg);
    if (operand.written) add_to(result.operands[2], step * (count_ - 1) * direction_of(instruction));
    const int steps_due = copy + (after_update ? 1 : 0);
    const int steps_made = stepping_ == Stepping::First || steps_due == count_ ? count_ : 0;
    if (operand.kind == Operand::Kind::Address) add_to(operand, step * (steps_due - steps_made));
  }
  for (const Register reg : instruction.writes.members()) {
    current.erase(reg);
    if (names_[copy].contains(reg)) current[reg] = names_[copy].at(reg);
  }
  return result;
}

std::string Copies::text(const std::string& label) const {
  std::string first;
  std::string text;
  Names current;
  for (int copy = 0; copy < count_ - 1; ++copy) {
    for (const Instruction& instruction : loop_.instructions) {
      if (kept_in_every_copy(instruction)) text += line_of(copy_of(instruction, copy, current));
    }
  }
  for (const Instruction& instruction : loop_.instructions) {
    if (!label.empty()) text += labels_of(instruction);
    if (&instruction == &loop_.ending() && label.empty()) continue;
    const bool goes_first = stepping_ == Stepping::First && steps_a_pointer(instruction);
    const bool in_slot = loop_.delayed && &instruction == &loop_.instructions.back() && !label.empty();
    if (instruction.type != Class::Nop)
      (goes_first ? first : text) +=
          line_of(retargeted(copy_of(instruction, count_ - 1, current), label), instruction.comment);
    if (in_slot && (goes_first || instruction.type == Class::Nop)) text += line_of(nop());
  }
  return first + text;
}

}  // namespace weft::hw::pipeline
