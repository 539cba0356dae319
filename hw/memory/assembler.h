#pragma once

// Builds a Test from the names and operations that a reader finds.

#include <cstddef>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "hw/memory/test.h"

namespace weft::hw::memory {

constexpr std::size_t max_threads = 32;

/// Adds the location if it is new.
Location location_named(Test& test, Span name);
/// Adds the register if it is new. All spellings of a register, such as W0 and X0, give the same one.
Register register_named(Test& test, std::size_t thread, Span name);

/// Writes the code of one thread.
class Assembler {
 public:
  Assembler(Test& test, std::size_t thread) : test_(test), thread_(thread) {}

  Architecture architecture() const { return test_.architecture; }
  Value address(Span name) { return address_of(location(name)); }
  Register named(Span name) { return register_named(test_, thread_, name); }
  Cell& cell(Location location) { return test_.locations[location]; }
  Cell& cell(Register id) { return test_.threads[thread_].registers[static_cast<std::size_t>(id)]; }
  Location location(Span name) { return location_named(test_, name); }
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

}  // namespace weft::hw::memory
