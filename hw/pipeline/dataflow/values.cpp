#include "hw/pipeline/dataflow/values.h"

#include "base/spelling.h"

namespace weft::hw::pipeline {

Affine Affine::entry(Register reg) {
  if (reg == Register::Zero) return {};
  return {{{{Unknown::Kind::Entry, static_cast<std::size_t>(reg)}, 1}}};
}

Affine Affine::operator+(const Affine& other) const {
  Affine sum{terms, constant + other.constant};
  for (const auto& [unknown, factor] : other.terms) {
    sum.terms[unknown] += factor;
    if (sum.terms[unknown] == 0) sum.terms.erase(unknown);
  }
  return sum;
}

Affine Affine::operator*(std::uint32_t factor) const {
  Affine product{.constant = constant * factor};
  for (const auto& [unknown, own] : terms) {
    if (own * factor != 0) product.terms[unknown] = own * factor;
  }
  return product;
}

std::optional<std::int64_t> Affine::number() const {
  return terms.empty() ? std::optional<std::int64_t>(static_cast<std::int32_t>(constant)) : std::nullopt;
}

Values::Values() {
  for (int number = 0; number < 32; ++number) registers_[number] = Affine::entry(integer_register(number));
}

Affine Values::fresh(Unknown::Kind kind) { return {{{{kind, serial_++}, 1}}}; }

Affine Values::of(const Operand& operand) {
  if (operand.reg && !is_integer(*operand.reg)) return fresh();
  const Affine base = of(operand.reg.value_or(Register::Zero));
  if (operand.index) return base + of(*operand.index);
  if (!operand.value.known) return fresh();
  Affine offset{.constant = static_cast<std::uint32_t>(operand.value.number)};
  if (!operand.value.symbol.empty()) offset.terms[{Unknown::Kind::Label, 0, operand.value.symbol}] = 1;
  return base + offset;
}

Affine Values::result_of(const Instruction& instruction) {
  const std::string& name = instruction.mnemonic;
  const auto operand = [&](std::size_t i) { return of(instruction.operands[i]); };
  if (among(name, "add addu addi addiu addui dadd daddu daddi daddiu daddui addw addiw"))
    return operand(1) + operand(2);
  if (among(name, "sub subu subi subiu subui dsub dsubu dsubi dsubiu dsubui subw")) return operand(1) - operand(2);
  if (among(name, "move mov mv li dli la lla dla")) return operand(1);
  if (among(name, "or ori") && operand(1).number() == 0 && operand(2).number().value_or(0) >= 0) return operand(2);
  if (among(name, "or ori") && operand(2).number() == 0) return operand(1);
  if (among(name, "sll slli dsll slliw")) {
    const std::int64_t places = operand(2).number().value_or(-1);
    if (places >= 0 && places < 32) return operand(1) * (1U << static_cast<unsigned>(places));
  }
  return fresh(instruction.type == Class::Multiply ? Unknown::Kind::Product : Unknown::Kind::Result);
}

void Values::execute(const Instruction& instruction) {
  constexpr std::size_t most_terms = 8;
  if (instruction.writes.empty()) return;
  const Affine result = result_of(instruction);
  for (const Register reg : instruction.writes.members()) {
    if (!is_integer(reg)) continue;
    const bool named = !instruction.implicit.has(reg) && result.terms.size() <= most_terms;
    registers_[number_of(reg)] = named ? result : fresh();
  }
}

void Values::execute(const Block& block) {
  for (const Instruction& instruction : block.instructions) execute(instruction);
}

void Values::forget() {
  for (int number = 1; number < 32; ++number) registers_[number] = fresh();
}

Values values_before(const Program& program, const Block& loop) {
  const auto only_way_in = [&](const Block& block) {
    if (block.index == 0 || block.mentions != (&block == &loop ? 1U : 0U)) return false;
    const Block& before = program.blocks[block.index - 1];
    return before.falls_through() && before.ending().flow != Flow::Likely;
  };
  std::size_t first = loop.index;
  while (only_way_in(program.blocks[first])) --first;
  Values values;
  for (; first < loop.index; ++first) values.execute(program.blocks[first]);
  return values;
}

std::map<Register, std::int64_t> steps_of(const Block& loop) {
  Values values;
  values.execute(loop);
  // The delay slot of a likely branch runs in every round but the last, so it counts too.
  std::map<Register, std::int64_t> steps;
  for (int number = 0; number < 32; ++number) {
    const Register reg = integer_register(number);
    if (const auto step = (values.of(reg) - Affine::entry(reg)).number()) steps[reg] = *step;
  }
  return steps;
}

}  // namespace weft::hw::pipeline
