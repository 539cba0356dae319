#include <fmt/format.h>

#include "lang/tla/eval/evaluator.h"

namespace weft::tla {
namespace {

bool fits(std::int64_t number) { return std::in_range<std::int32_t>(number); }

/// Returns a number that does not fit, if the power does not.
std::int64_t power(std::int64_t base, std::int64_t exponent, const Expr& site) {
  if (exponent < 0) throw EvaluationError(site.span, fmt::format("the exponent {} is negative", exponent));
  if (base == 0 && exponent == 0) throw EvaluationError(site.span, "0^0 has no value");
  if (base >= -1 && base <= 1 && exponent > 2) exponent = 2 - (exponent % 2);
  std::int64_t result = 1;
  for (; exponent > 0 && fits(result); --exponent) result *= base;
  return result;
}

std::int64_t result_of(const Expr& expr, std::int64_t a, std::int64_t b) {
  switch (expr.op) {
    case Op::Plus: return a + b;
    case Op::Times: return a * b;
    case Op::Divide:
      if (b == 0) throw EvaluationError(expr.span, fmt::format("{} is divided by 0", a));
      return (a / b) - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
    case Op::Modulo:
      if (b <= 0) throw EvaluationError(expr.span, fmt::format("the modulus {} is not positive", b));
      return ((a % b) + b) % b;
    case Op::Power: return power(a, b, expr);
    default: return a - b;
  }
}

}  // namespace

Value Evaluator::arithmetic(const Expr& expr, const Env* env) {
  const std::int64_t a = expr.op == Op::Negate ? 0 : number(expr[0], env);
  const std::int64_t b = number(expr.last(), env);
  const std::int64_t result = result_of(expr, a, b);
  if (!fits(result)) {
    throw EvaluationError(expr.span, fmt::format("{} does not fit in 32 bits, for {} and {}", expr.span.quote(), a, b),
                          lts::Flaw::Overflow);
  }
  return Value::integer(result);
}

bool Evaluator::is_ordered(const Expr& expr, const Env* env) {
  const std::int64_t a = number(expr[0], env);
  const std::int64_t b = number(expr[1], env);
  switch (expr.op) {
    case Op::Less: return a < b;
    case Op::LessOrEqual: return a <= b;
    case Op::Greater: return a > b;
    default: return a >= b;
  }
}

}  // namespace weft::tla
