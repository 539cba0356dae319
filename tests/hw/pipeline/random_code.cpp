#include "hw/pipeline/random_code.h"

#include <fmt/format.h>

#include <vector>

#include "support/random.h"

namespace weft::test {
namespace {

constexpr int counter = 18;
constexpr int limit = 19;
constexpr int flag = 20;

std::string pick(std::initializer_list<const char*> choices) { return one_of(choices); }

}  // namespace

std::string RandomCode::data() const { return reg(one_of({8, 9, 10, 11, 4, 8, 9, 10, 0})); }
std::string RandomCode::single() const { return (mips_ ? "$f" : "f") + std::to_string(between(0, 5)); }
std::string RandomCode::pointer() const { return reg(between(16, 17)); }
std::string RandomCode::address(int bytes) const { return fmt::format("{}({})", bytes * between(-1, 2), pointer()); }

std::string RandomCode::add_immediate(const std::string& reg, int amount) const {
  return fmt::format("{} {}, {}, {}\n", mips_ ? "addiu" : "addi", reg, reg, amount);
}

std::string RandomCode::only_in_mips() const {
  const auto twin = [] { return "$f" + std::to_string(2 * between(0, 2)); };
  switch (between(0, 7)) {
    case 0: return fmt::format("{} {}, {}\n", pick({"mult", "madd", "div"}), data(), data());
    case 1: return fmt::format("{} {}\n", pick({"mflo", "mfhi"}), data());
    case 2: return fmt::format("{} {}, {}\n", pick({"ldc1", "sdc1"}), twin(), address(8));
    case 3: return fmt::format("{} {}, {}, {}\n", pick({"add.d", "mul.d", "div.d"}), twin(), twin(), twin());
    case 4: return fmt::format("c.lt.d {}, {}\n", twin(), twin());
    case 5: return fmt::format("{} {}, {}\n", pick({"mtc1", "mfc1"}), data(), single());
    case 6: return fmt::format("movn {}, {}, {}\n", data(), data(), data());
    default: return fmt::format("madd.s {}, {}, {}, {}\n", single(), single(), single(), single());
  }
}

std::string RandomCode::instruction() const {
  switch (between(0, mips_ ? 13 : 9)) {
    case 0:
    case 1: return fmt::format("{} {}, {}, {}\n", pick({"add", "sub", "xor", "sltu", "mul"}), data(), data(), data());
    case 2:
    case 3: return fmt::format("{} {}, {}\n", pick({"lw", "sw"}), data(), address(4));
    case 4: return fmt::format("{} {}, {}\n", pick({"lbu", "sb", "lhu", "sh"}), data(), address(2));
    case 5:
      return fmt::format("{} {}, {}\n", mips_ ? pick({"lwc1", "swc1"}) : pick({"flw", "fsw"}), single(), address(4));
    case 6:
      return fmt::format("{}{} {}, {}, {}\n", mips_ ? "" : "f", pick({"add.s", "mul.s"}), single(), single(), single());
    case 7: return add_immediate(pointer(), 4 * between(-2, 2));
    case 8: return fmt::format("add {}, {}, {}\n", data(), data(), one_in(2) ? reg(counter) : pointer());
    case 9:
      if (apart_ || one_in(2)) return one_in(2) ? "nop\n" : fmt::format("li {}, {}\n", data(), between(0, 3));
      return one_in(2) ? fmt::format("add {}, {}, {}\n", pointer(), pointer(), reg(0))
                       : fmt::format("andi {}, {}, 12\n", pointer(), data());
    default: return only_in_mips();
  }
}

std::string RandomCode::straight(int instructions) const {
  std::string text;
  for (int i = 0; i < instructions; ++i) text += instruction();
  return text;
}

std::string RandomCode::with_slot(const std::string& branch) const {
  if (!delay_slots_) return branch + "\n";
  return branch + "\n" + (one_in(2) ? instruction() : "nop\n");
}

std::string RandomCode::branching() const {
  const int blocks = between(1, 4);
  std::string text =
      with_slot("j start") + (mips_ ? "f:\n" + straight(between(0, 3)) + with_slot("jr $31") : "") + "start:\n";
  for (int block = 0; block < blocks; ++block) {
    text += straight(between(0, 7));
    const int target = between(block, blocks - 1);
    switch (between(0, mips_ ? 6 : 2)) {
      case 0: break;
      case 1:
        text += with_slot(fmt::format("{} {}, {}, L{}", pick({"beq", "bne", "blt"}), data(), data(), target));
        break;
      case 2: text += with_slot(fmt::format("j L{}", target)); break;
      case 3: text += with_slot(fmt::format("bc1t L{}", target)); break;
      case 4: text += with_slot("jal f"); break;
      case 5: text += delay_slots_ ? with_slot(fmt::format("bnel {}, {}, L{}", data(), data(), target)) : ""; break;
      default: text += "syscall\n";
    }
    text += fmt::format("L{}:\n", block);
  }
  return text + straight(between(1, 3));
}

/// Goes to `label` if the counter has not reached the limit, or with `goes_on` false, if it has.
std::string RandomCode::test(bool upwards, bool unequal_only, bool goes_on, const std::string& label) const {
  const std::string low = reg(upwards ? counter : limit);
  const std::string high = reg(upwards ? limit : counter);
  if (unequal_only) return fmt::format("{} {}, {}, {}", goes_on ? "bne" : "beq", low, high, label);
  const std::string suffix = one_in(3) ? "u" : "";
  switch (between(0, 2)) {
    case 0: return fmt::format("{}{} {}, {}, {}", goes_on ? "blt" : "bge", suffix, low, high, label);
    case 1: return fmt::format("{}{} {}, {}, {}", goes_on ? "bgt" : "ble", suffix, high, low, label);
    default:
      return fmt::format("slt{} {}, {}, {}\n{} {}, {}", suffix, reg(flag), low, high, goes_on ? "bnez" : "beqz",
                         reg(flag), label);
  }
}

std::string RandomCode::loop(int trips, State& state) const {
  const int size = one_of({4, 1, 3, 8});
  const bool upwards = !one_in(3);
  const int step = upwards ? size : -size;
  const bool unequal_only = one_in(2);
  const int shape = between(0, 3);
  const bool at_top = shape == 2;
  const bool inclusive = shape == 3 && !unequal_only;
  const bool steps_in_slot = shape == 1 && delay_slots_;
  const int start = 1000;
  const int short_by = (unequal_only ? 0 : between(0, size - 1)) + (inclusive ? 1 : 0);
  const int end = start + (step * (trips - (steps_in_slot ? 1 : 0))) - (upwards ? short_by : -short_by);
  state.registers[reg(counter)] = start;
  state.registers[reg(limit)] = end;

  std::string text = one_in(3) ? fmt::format("li {}, {}\nli {}, {}\n", reg(counter), start, reg(limit), end) : "";
  for (const int number : {16, 17}) {
    if (!apart_ && one_in(2)) text += fmt::format("li {}, {}\n", reg(number), start + (4 * between(-6, 6)));
  }
  text += straight(between(0, 2)) + "top:\n";
  if (at_top) text += with_slot(test(upwards, unequal_only, false, "out"));
  const auto part = [&] {
    const std::string through_counter =
        fmt::format("{} {}, {}({})\n", pick({"lw", "sw"}), data(), between(-8, 8), reg(counter));
    return straight(between(0, 3)) + (one_in(2) ? through_counter : "");
  };
  text += part();
  if (!steps_in_slot) text += add_immediate(reg(counter), step);
  text += part();
  if (at_top) {
    text += with_slot("j top") + (one_in(3) ? instruction() : "");
  } else if (steps_in_slot) {
    text += test(upwards, unequal_only, true, "top") + "\n" + add_immediate(reg(counter), step);
  } else if (inclusive) {
    text += with_slot(fmt::format("{} {}, {}, top", upwards ? "ble" : "bge", reg(counter), reg(limit)));
  } else {
    text += with_slot(test(upwards, unequal_only, true, "top"));
  }
  return text + "out:\n" + straight(between(0, 2));
}

State RandomCode::initial_state() const {
  State state;
  state.registers[reg(16)] = apart_ ? 0x10000 : 4 * between(0, 3);
  state.registers[reg(17)] = apart_ ? 0x20000 : one_of({0, 4, 8, 1000});
  for (const int number : {8, 9}) state.registers[reg(number)] = between(0, 2);
  return state;
}

}  // namespace weft::test
