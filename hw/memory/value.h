#pragma once

// What registers and locations hold, and the arithmetic on it.

#include <cstddef>
#include <cstdint>
#include <optional>

namespace weft::hw::memory {

/// A number, or the address of a location.
using Value = std::int64_t;

/// A position in Test::locations.
using Location = std::uint8_t;
constexpr std::size_t max_locations = 64;

/// Addresses lie far apart, so that no offset leads from one location to another. No constant may be one.
constexpr Value first_address = 0x7a5e'0000'0000'0000;
constexpr Value address_stride = Value{1} << 36U;

constexpr Value address_of(Location location) { return first_address + (location * address_stride); }

constexpr std::optional<Location> location_at(Value address) {
  if (address < first_address || address >= address_of(max_locations) || address % address_stride != 0)
    return std::nullopt;
  return static_cast<Location>((address - first_address) / address_stride);
}

enum class Width : std::uint8_t { Bits32, Bits64 };

/// Zero-extends. An address is a symbol, and fits anywhere.
constexpr Value narrowed(Value value, Width width) {
  return width == Width::Bits64 || location_at(value) ? value : static_cast<std::uint32_t>(value);
}

enum class Operator : std::uint8_t {
  Second,      ///< the right operand
  SignExtend,  ///< the right operand's low half
  Add,
  Subtract,
  Multiply,
  And,
  Or,
  Xor,
  Equal,
  Unequal,
  Less,
  AtMost,
  IsNoAddress,  ///< of the right operand
};

constexpr Value apply(Operator op, Width width, Value left, Value right) {
  const auto a = static_cast<std::uint64_t>(narrowed(left, width));
  const auto b = static_cast<std::uint64_t>(narrowed(right, width));
  const auto result = [&](std::uint64_t bits) { return narrowed(static_cast<Value>(bits), width); };
  switch (op) {
    case Operator::Second: return result(b);
    case Operator::SignExtend: return static_cast<std::int32_t>(right);
    case Operator::Add: return result(a + b);
    case Operator::Subtract: return result(a - b);
    case Operator::Multiply: return result(a * b);
    case Operator::And: return result(a & b);
    case Operator::Or: return result(a | b);
    case Operator::Xor: return result(a ^ b);
    case Operator::Equal: return a == b ? 1 : 0;
    case Operator::Unequal: return a != b ? 1 : 0;
    case Operator::Less: return left < right ? 1 : 0;
    case Operator::AtMost: return left <= right ? 1 : 0;
    case Operator::IsNoAddress: return location_at(right) ? 0 : 1;
  }
  return 0;
}

}  // namespace weft::hw::memory
