#pragma once

// What the readers of a litmus file's sections share.

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hw/memory/scanner.h"
#include "hw/memory/test.h"

namespace weft::hw::memory {

constexpr std::size_t max_threads = 32;

/// Adds the location if it is new.
Location location_named(Test& test, Span name);
/// Likewise. All spellings of a register, such as W0 and X0, give the same one.
Register register_named(Test& test, std::size_t thread, Span name);

/// Writes the code of one thread.
class Assembler {
 public:
  Assembler(Test& test, std::size_t thread) : test_(test), thread_(thread) {}

  Architecture architecture() const { return test_.architecture; }
  Value address(Span name) { return address_of(location_named(test_, name)); }
  Register named(Span name) { return register_named(test_, thread_, name); }
  Register temporary();
  /// Is 1 if the last comparison found its operands equal.
  Register zero_flag();

  std::vector<Instruction>& code() { return test_.threads[thread_].code; }
  /// Returns its position.
  std::size_t emit(const Instruction& instruction);
  Register compute(Operator op, Operand left, Operand right, Width width = Width::Bits64);
  void assign(std::optional<Register> result, Operand value, Width width = Width::Bits64);
  /// Gives the instructions from `first` on their place in the text, if they have none.
  void attribute(std::size_t first, Span span);

  void define_label(Span label);
  void branch(Operand condition, Span label);
  /// Resolves the labels.
  void finish();

 private:
  Test& test_;
  std::size_t thread_;
  std::optional<Register> zero_flag_;
  std::map<std::string_view, std::size_t> labels_;
  std::vector<std::pair<std::size_t, Span>> branches_;
};

// read_x86.cpp, read_aarch64.cpp: the name that herd7 shows for a register, if `written` is one; and one instruction.
std::optional<std::string> x86_register(std::string_view written, Architecture architecture);
void read_x86_instruction(Scanner& scanner, Assembler& assembler);
std::optional<std::string> aarch64_register(std::string_view written);
void read_aarch64_instruction(Scanner& scanner, Assembler& assembler);

// read_c.cpp: from a thread's parameters to its closing brace.
void read_c_thread(Scanner& scanner, Assembler& assembler);

// read_condition.cpp
/// `0:EAX`, `P1:r0`, `x` or `[x]`. A thread is added if `may_add` and it is new.
Observable read_cell(Scanner& scanner, Test& test, bool may_add);
/// A number, or a location that stands for its address.
Value read_value(Scanner& scanner, Test& test);
bool at_condition(Scanner& scanner);
/// All that follows the code.
void read_condition(Scanner& scanner, Test& test);

}  // namespace weft::hw::memory
