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

enum class Width : std::uint8_t { Bits8 = 8, Bits16 = 16, Bits32 = 32, Bits64 = 64 };

constexpr unsigned bits_of(Width width) { return static_cast<unsigned>(width); }

/// An integer type. The default is `int`.
struct Type {
  Width width = Width::Bits32;
  bool is_signed = true;

  bool operator==(const Type&) const = default;
};

/// Returns the value that a conversion to the type gives. An address is a symbol, and fits anywhere.
constexpr Value converted(Value value, Type type) {
  if (type.width == Width::Bits64 || location_at(value)) return value;
  const std::uint64_t range = std::uint64_t{1} << bits_of(type.width);
  const std::uint64_t low = static_cast<std::uint64_t>(value) % range;
  return static_cast<Value>(type.is_signed && low >= range / 2 ? low - range : low);
}

/// Returns the value cut to the width and zero-extended.
constexpr Value narrowed(Value value, Width width) { return converted(value, {width, false}); }

enum class Operator : std::uint8_t {
  Second,      ///< the right operand
  SignExtend,  ///< the right operand, as a signed number of the width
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
    case Operator::SignExtend: return converted(right, {width, true});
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
