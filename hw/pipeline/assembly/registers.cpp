#include "hw/pipeline/assembly/registers.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/numbers.h"
#include "base/spelling.h"

namespace weft::hw::pipeline {
namespace {

using Names = std::array<std::string_view, 32>;

constexpr Names mips_names{"zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "t0", "t1", "t2",
                           "t3",   "t4", "t5", "t6", "t7", "s0", "s1", "s2", "s3", "s4", "s5",
                           "s6",   "s7", "t8", "t9", "k0", "k1", "gp", "sp", "fp", "ra"};
constexpr Names riscv_names{"zero", "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0",
                            "a1",   "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
                            "s6",   "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};
constexpr Names riscv_float_names{"ft0", "ft1", "ft2", "ft3", "ft4",  "ft5",  "ft6", "ft7", "fs0",  "fs1", "fa0",
                                  "fa1", "fa2", "fa3", "fa4", "fa5",  "fa6",  "fa7", "fs2", "fs3",  "fs4", "fs5",
                                  "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11"};

std::optional<int> numbered(std::string_view text, std::string_view prefix, unsigned count = 32) {
  if (!text.starts_with(prefix)) return std::nullopt;
  const auto number = parse_integer<unsigned>(text.substr(prefix.size()));
  return number && *number < count ? std::optional<int>(*number) : std::nullopt;
}

std::optional<int> named(std::string_view text, const Names& names) {
  const auto* const found = std::ranges::find(names, text);
  return found == names.end() ? std::nullopt : std::optional<int>(found - names.begin());
}

std::optional<Register> parse_mips(std::string_view text) {
  if (const auto number = numbered(text, "$")) return integer_register(*number);
  if (text.starts_with('$')) text.remove_prefix(1);
  if (const auto number = numbered(text, "r")) return integer_register(*number);
  if (const auto number = numbered(text, "f")) return float_register(*number);
  if (const auto number = numbered(text, "fcc", 8)) return flag_register(*number);
  if (const auto number = named(text == "s8" ? "fp" : text, mips_names)) return integer_register(*number);
  return std::nullopt;
}

std::optional<Register> parse_riscv(std::string_view text) {
  if (const auto number = numbered(text, "x")) return integer_register(*number);
  if (const auto number = numbered(text, "f")) return float_register(*number);
  if (const auto number = named(text == "fp" ? "s0" : text, riscv_names)) return integer_register(*number);
  if (const auto number = named(text, riscv_float_names)) return float_register(*number);
  return std::nullopt;
}

}  // namespace

Registers::Registers(std::initializer_list<Register> members) {
  for (const Register reg : members) add(reg);
}

void Registers::add(Register reg) {
  const auto bit = static_cast<unsigned>(reg);
  if (reg != Register::Zero) words_[bit / 64] |= std::uint64_t{1} << (bit % 64);
}

bool Registers::has(Register reg) const { return !(*this & Registers{reg}).empty(); }

std::vector<Register> Registers::members() const {
  std::vector<Register> list;
  for (int word = 0; word < 2; ++word) {
    for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1)
      list.push_back(static_cast<Register>((64 * word) + std::countr_zero(bits)));
  }
  return list;
}

Registers Registers::operator|(Registers other) const {
  other.words_ = {words_[0] | other.words_[0], words_[1] | other.words_[1]};
  return other;
}

Registers Registers::operator&(Registers other) const { return *this - (*this - other); }

Registers Registers::operator-(Registers other) const {
  other.words_ = {words_[0] & ~other.words_[0], words_[1] & ~other.words_[1]};
  return other;
}

std::optional<Register> parse_register(Isa isa, std::string_view text) {
  return isa == Isa::Mips ? parse_mips(lower_case(text)) : parse_riscv(lower_case(text));
}

std::string spell(Isa isa, Register reg, std::string_view like) {
  if (reg == Register::Hi || reg == Register::Lo) return reg == Register::Hi ? "HI" : "LO";
  if (reg >= Register::Flag0) return fmt::format("$fcc{}", static_cast<int>(reg) - static_cast<int>(Register::Flag0));
  const std::string_view prefix = like.substr(0, like.find_first_of("0123456789"));
  const std::string style = lower_case(prefix);
  const bool by_number =
      is_float(reg) ? style == "f" || style == "$f" : style == "$" || style == "r" || style == "$r" || style == "x";
  if (by_number) return fmt::format("{}{}", prefix, number_of(reg));
  if (isa == Isa::RiscV) return std::string((is_float(reg) ? riscv_float_names : riscv_names)[number_of(reg)]);
  return is_float(reg) ? fmt::format("$f{}", number_of(reg)) : fmt::format("${}", mips_names[number_of(reg)]);
}

}  // namespace weft::hw::pipeline
