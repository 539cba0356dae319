#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::hw::pipeline {

enum class Isa : std::uint8_t { Mips, RiscV };

/// 32 integer registers, 32 for floating point, then MIPS's HI, LO and eight condition flags.
enum class Register : std::uint8_t { Zero = 0, At = 1, F0 = 32, Hi = 64, Lo = 65, Flag0 = 66 };

constexpr Register integer_register(int number) { return static_cast<Register>(number); }
constexpr Register float_register(int number) { return static_cast<Register>(32 + number); }
constexpr Register flag_register(int number) { return static_cast<Register>(66 + number); }
constexpr int number_of(Register reg) { return static_cast<int>(reg) % 32; }
constexpr bool is_integer(Register reg) { return reg < Register::F0; }
constexpr bool is_float(Register reg) { return reg >= Register::F0 && reg < Register::Hi; }
constexpr Register return_address(Isa isa) { return integer_register(isa == Isa::Mips ? 31 : 1); }
constexpr Register stack_pointer(Isa isa) { return integer_register(isa == Isa::Mips ? 29 : 2); }
constexpr Register frame_pointer(Isa isa) { return integer_register(isa == Isa::Mips ? 30 : 8); }

/// A set of registers. It never holds the zero register, on which nothing depends.
class Registers {
 public:
  Registers() = default;
  Registers(std::initializer_list<Register> members);

  void add(Register reg);
  bool has(Register reg) const;
  bool empty() const { return *this == Registers{}; }
  std::vector<Register> members() const;

  Registers operator|(Registers other) const;
  Registers operator&(Registers other) const;
  Registers operator-(Registers other) const;
  auto operator<=>(const Registers&) const = default;

 private:
  std::array<std::uint64_t, 2> words_{};
};

/// Parses MIPS's `$t0`, `$8`, `r8`, `$f2`, `F2`, `$fcc1` or RISC-V's `x5`, `t0`, `f1`, `fa0`, in either case.
std::optional<Register> parse_register(Isa isa, std::string_view text);

/// Spells a register in the style of `like`, which the user wrote: `$t1` beside `$t0`, `R9` beside `R8`.
std::string spell(Isa isa, Register reg, std::string_view like = "");

}  // namespace weft::hw::pipeline
