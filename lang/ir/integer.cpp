#include "lang/ir/integer.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

namespace weft::ir {
namespace {

std::optional<Integer> shift_left(Integer value, Integer count) {
  if (count >= shift_limit || count <= -shift_limit) return 0;
  if (count < 0) return value >> -count;
  return apply(Operator::Multiply, value, Integer{1} << count);
}

/// The hull of the results, for an operator that takes its extremes at the given right operands.
Interval extremes(Operator op, Interval a, Interval b, std::initializer_list<Integer> turning_points) {
  std::optional<Interval> result;
  for (const Integer right : turning_points) {
    if (!b.contains(right) || (right == 0 && is_division(op))) continue;
    for (const Integer left : {a.lo, a.hi}) {
      const std::optional<Integer> value = apply(op, left, right);
      if (!value) return Interval::everything();
      result = hull(result.value_or(Interval{*value, *value}), {*value, *value});
    }
  }
  return result.value_or(Interval{0, 1});
}

Interval remainder_bounds(Interval a, Interval b) {
  if (a.lo == Interval::everything().lo || b.lo == Interval::everything().lo) return Interval::everything();
  const Integer largest = std::max({b.hi, -b.lo, Integer{1}}) - 1;
  return {std::clamp<Integer>(a.lo, -largest, 0), std::clamp<Integer>(a.hi, 0, largest)};
}

Interval bitwise_bounds(Operator op, Interval a, Interval b) {
  if (op == Operator::BitAnd && (a.lo >= 0 || b.lo >= 0)) {
    return {0, std::min(a.lo >= 0 ? a.hi : b.hi, b.lo >= 0 ? b.hi : a.hi)};
  }
  const Interval both = hull(a, b);
  Integer ones = 0;
  while (ones < both.hi || ~ones > both.lo) ones = (ones * 2) + 1;
  return {both.lo < 0 ? ~ones : 0, ones};
}

}  // namespace

std::string to_string(Integer value) { return fmt::format("{}", value); }

Interval hull(Interval a, Interval b) { return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)}; }
Interval intersection(Interval a, Interval b) { return {std::max(a.lo, b.lo), std::min(a.hi, b.hi)}; }

std::optional<Integer> apply(Operator op, Integer a, Integer b) {
  Integer result = 0;
  const auto unless = [&](bool overflow) { return overflow ? std::nullopt : std::optional(result); };
  if (is_division(op) && (b == 0 || (b == -1 && a == Interval::everything().lo))) return std::nullopt;
  switch (op) {
    case Operator::Add: return unless(__builtin_add_overflow(a, b, &result));
    case Operator::Subtract: return unless(__builtin_sub_overflow(a, b, &result));
    case Operator::Multiply: return unless(__builtin_mul_overflow(a, b, &result));
    case Operator::Divide: return a / b;
    case Operator::Remainder: return a % b;
    case Operator::ShiftLeft: return shift_left(a, b);
    case Operator::ShiftRight: return shift_left(a, -std::max<Integer>(b, -shift_limit));
    case Operator::BitAnd: return a & b;
    case Operator::BitOr: return a | b;
    case Operator::BitXor: return a ^ b;
    case Operator::Equal: return a == b;
    case Operator::NotEqual: return a != b;
    case Operator::Less: return a < b;
    case Operator::LessOrEqual: return a <= b;
    case Operator::Greater: return a > b;
    case Operator::GreaterOrEqual: return a >= b;
  }
  return std::nullopt;
}

Interval bounds(Operator op, Interval a, Interval b) {
  switch (op) {
    case Operator::Add:
    case Operator::Subtract:
    case Operator::Multiply: return extremes(op, a, b, {b.lo, b.hi});
    case Operator::Divide: return extremes(op, a, b, {b.lo, -1, 1, b.hi});
    case Operator::ShiftLeft:
    case Operator::ShiftRight: return extremes(op, a, b, {b.lo, 1 - shift_limit, 0, shift_limit - 1, b.hi});
    case Operator::Remainder: return remainder_bounds(a, b);
    case Operator::BitAnd:
    case Operator::BitOr:
    case Operator::BitXor: return bitwise_bounds(op, a, b);
    default: return {0, 1};
  }
}

}  // namespace weft::ir
