#pragma once

// What is known of the integers in registers without running the program.

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "hw/pipeline/assembly/program.h"

namespace weft::hw::pipeline {

struct Unknown {
  enum class Kind : std::uint8_t {
    Entry,    ///< what a register held at the start
    Label,    ///< an address that the linker chooses
    Result,   ///< of a load or the like: it could be any pointer
    Product,  ///< an index at most
  };

  Kind kind = Kind::Entry;
  std::size_t id = 0;  ///< the register, or a serial number
  std::string label;

  Register reg() const { return static_cast<Register>(id); }
  auto operator<=>(const Unknown&) const = default;
};

/// A constant plus multiples of unknowns, modulo 2^32 as the machine computes.
struct Affine {
  std::map<Unknown, std::uint32_t> terms;
  std::uint32_t constant = 0;

  static Affine entry(Register reg);

  Affine operator+(const Affine& other) const;
  Affine operator-(const Affine& other) const { return *this + (other * ~0U); }
  Affine operator*(std::uint32_t factor) const;
  /// Returns the signed value, if there are no unknowns.
  std::optional<std::int64_t> number() const;
};

class Values {
 public:
  Values();

  Affine of(Register reg) const { return registers_[number_of(reg)]; }
  /// Returns the operand's value, or for an address operand the address.
  Affine of(const Operand& operand);

  void execute(const Instruction& instruction);
  void execute(const Block& block);
  /// Makes every register unknown, as after a call.
  void forget();

 private:
  Affine fresh(Unknown::Kind kind = Unknown::Kind::Result);
  Affine result_of(const Instruction& instruction);

  std::array<Affine, 32> registers_;
  std::size_t serial_ = 0;
};

/// Returns the values as a loop is entered, by the code that must run just before it.
Values values_before(const Program& program, const Block& loop);

/// Returns what each round of a loop adds to the registers that change by a constant, or not at all.
std::map<Register, std::int64_t> steps_of(const Block& loop);

}  // namespace weft::hw::pipeline
