#pragma once

// The readers of a litmus file's sections, a file for each syntax. They throw InputError.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "hw/memory/assembler.h"
#include "hw/memory/scanner.h"

namespace weft::hw::memory {

struct RegisterName {
  std::string shown;     ///< the name as herd7 shows it
  std::size_t rank = 0;  ///< the position in herd7's order; names of one rank go by the alphabet
};

// None if `written` is no register.
std::optional<RegisterName> register_name(std::string_view written, Architecture architecture);
std::optional<RegisterName> x86_register(std::string_view written, Architecture architecture);
std::optional<RegisterName> aarch64_register(std::string_view written);

/// A type of C, as a declaration or a cast writes it.
struct CType {
  Type base;
  unsigned pointers = 0;

  /// Returns what a cell of this type holds.
  Type held() const { return pointers == 0 ? base : Type{Width::Bits64, true}; }
  /// herd7's tests also keep addresses in integers, which then point to an `int`.
  CType pointee() const { return pointers == 0 ? CType{} : CType{base, pointers - 1}; }
  bool operator==(const CType&) const = default;
};

/// Reads a type, if one comes next.
std::optional<CType> accept_type(Scanner& scanner);
/// Refuses a name that stands where only a type can.
[[noreturn]] void refuse_type(Span name);

void read_x86_instruction(Scanner& scanner, Assembler& assembler);
void read_aarch64_instruction(Scanner& scanner, Assembler& assembler);
/// Reads from a thread's parameters to its closing brace.
void read_c_thread(Scanner& scanner, Assembler& assembler);

/// Refuses text to which herd7 gives a meaning that weft lacks. `feature` is a plural.
[[noreturn]] void refuse_feature(Span text, std::string_view feature);

enum class NewThreads : std::uint8_t { Add, Refuse };

/// Reads `0:EAX`, `P1:r0`, `x` or `[x]`.
Observable read_cell(Scanner& scanner, Test& test, NewThreads new_threads);
/// Reads a number, or a location that stands for its address.
Value read_value(Scanner& scanner, Test& test);
bool at_condition(Scanner& scanner);
/// Reads all that follows the code.
void read_condition(Scanner& scanner, Test& test);

}  // namespace weft::hw::memory
