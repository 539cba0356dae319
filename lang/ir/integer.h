#pragma once

// The arithmetic of the IR. Constant folding and the interpreter both use it; native code must agree with it.

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

namespace weft::ir {

/// Every scalar is an integer. It is wider than any stored value, so that no sum of two of them overflows.
__extension__ using Integer = __int128;

std::string to_string(Integer value);

struct Interval {
  Integer lo = 0;
  Integer hi = 0;

  static constexpr Interval everything() {
    const Integer half = Integer{1} << 126U;
    return {-half - half, half - 1 + half};
  }

  bool empty() const { return lo > hi; }
  bool single() const { return lo == hi; }
  Integer size() const { return hi - lo + 1; }
  bool contains(Integer value) const { return lo <= value && value <= hi; }
  bool contains(Interval other) const { return lo <= other.lo && other.hi <= hi; }
  bool fits_int64() const {
    return lo >= std::numeric_limits<std::int64_t>::min() && hi <= std::numeric_limits<std::int64_t>::max();
  }
  bool operator==(const Interval&) const = default;
};

Interval hull(Interval a, Interval b);
Interval intersection(Interval a, Interval b);

enum class Operator : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,     ///< truncates toward zero
  Remainder,  ///< has the dividend's sign
  ShiftLeft,  ///< a negative count shifts the other way, and one of 64 or more gives zero
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
};

constexpr int shift_limit = 64;

inline bool is_comparison(Operator op) { return op >= Operator::Equal; }
inline bool is_division(Operator op) { return op == Operator::Divide || op == Operator::Remainder; }

/// Returns the result, or nothing on overflow or division by zero.
std::optional<Integer> apply(Operator op, Integer a, Integer b);

/// Returns bounds on apply() over all such operands, or Interval::everything() if it may overflow.
Interval bounds(Operator op, Interval a, Interval b);

}  // namespace weft::ir
