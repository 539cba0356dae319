#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <span>

#include "lang/tla/eval/evaluator.h"

namespace weft::tla {

/// Returns nothing for a set of another form, or if a part of it is a Closure that is not to be built.
std::optional<Evaluator::Generator> Evaluator::generator(const Expr& expr, const Env* env, bool builds_parts) {
  bool has_closure = false;
  const auto part = [&](std::size_t operand) {
    const Value set = any_set(expr[operand], env);
    has_closure = has_closure || (set.kind() == Kind::Closure && !builds_parts);
    return has_closure ? sorted_set(arena_, {}) : resolve(set, expr[operand]);
  };
  Generator result{.op = expr.op, .size = 1};
  std::span<Value> factors;
  switch (expr.op) {
    case Op::Range:
      factors = arena_.array<Value>(2);
      for (std::size_t i = 0; i < 2; ++i) factors[i] = Value::integer(number(expr[i], env));
      return Generator{expr.op, {}, factors, static_cast<double>(factors[1].number() - factors[0].number() + 1)};
    case Op::Powerset:
      result.domain = part(0);
      result.size = std::exp2(result.domain.size());
      break;
    case Op::FunctionSet:
      result.domain = part(0);
      factors = arena_.array<Value>(result.domain.size());
      if (!factors.empty()) std::ranges::fill(factors, part(1));
      break;
    case Op::RecordSet: {
      const Value fields = constants_.fields(expr);
      result.domain = fields->domain;
      factors = arena_.array<Value>(fields.size());
      for (std::size_t i = 0; i < factors.size(); ++i) factors[i] = part(fields[i].number());
      break;
    }
    case Op::Product:
      factors = arena_.array<Value>(expr.operands.size());
      for (std::size_t i = 0; i < factors.size(); ++i) factors[i] = part(i);
      result.domain = make_range(arena_, 1, std::ssize(factors));
      break;
    default: return std::nullopt;
  }
  result.factors = factors;
  for (const Value factor : factors)
    result.size = factor.size() == 0 ? 0 : result.size * static_cast<double>(factor.size());
  return has_closure ? std::nullopt : std::optional(result);
}

/// Returns a bound on the size of a Closure and of each of its parts, and builds nothing. A union, a difference or a
/// filter is a Closure only if a part of it is not small or has no value, so it counts as infinite.
double Evaluator::size_of(Value set) {
  constexpr double infinite = std::numeric_limits<double>::infinity();
  const Scoped form = closure_of(set).scoped;
  const Temporarily primed(now_.is_primed, closure_of(set).is_primed);
  const auto part = [&](std::size_t operand) {
    const Expr& expr = *form[operand].expr;
    const Value own = any_set(expr, form.env);
    return own.kind() == Kind::Closure ? size_of(own) : static_cast<double>(resolve(own, expr).size());
  };
  double size = 1;
  switch (form->op) {
    case Op::Range: return std::max(generator(*form.expr, form.env, false).value_or(Generator()).size, 0.0);
    case Op::Powerset: return std::exp2(part(0));
    case Op::FunctionSet: {
      const double keys = part(0);
      return keys == 0 ? 1 : std::max(keys, std::pow(std::max(part(1), 1.0), keys));
    }
    case Op::RecordSet:
      for (const Value operand : constants_.fields(*form.expr).items()) size *= std::max(part(operand.number()), 1.0);
      return size;
    case Op::Product:
      for (std::size_t i = 0; i < form->operands.size(); ++i) size *= std::max(part(i), 1.0);
      return size;
    default: return infinite;
  }
}

Value Evaluator::generate_if_small(const Expr& expr, const Env* env) {
  constexpr double small = 256;
  const std::optional<Generator> all = generator(expr, env, false);
  return all && all->size <= small ? generate_all(*all, expr) : closure(expr, env);
}

Value Evaluator::generate_all(const Generator& generator, const Expr& site) {
  if (generator.size > most_elements) {
    throw InputError(site.span, fmt::format("{} has about {:.2g} elements, and the limit for a set that is built is {}",
                                            site.span.quote(), generator.size, most_elements));
  }
  if (generator.op == Op::Range)
    return make_range(arena_, generator.factors[0].number(), generator.factors[1].number());
  Object* const set = new_object(arena_, Kind::Set, static_cast<std::size_t>(generator.size));
  auto next = set->items().begin();
  generate(generator, [&, outer = now_.trip](Value element) {
    keep(outer);
    *next++ = element;
    return true;
  });
  return Value(set);
}

/// Visits the elements in their order.
bool Evaluator::generate(const Generator& generator, Visit visit) {
  const auto& [op, domain, factors, size] = generator;
  if (size <= 0) return true;
  if (op == Op::Range) {
    for (std::int64_t i = factors[0].number(); i <= factors[1].number(); ++i) {
      if (!trip([&] { return visit(Value::integer(i)); })) return false;
    }
    return true;
  }
  if (op == Op::Powerset) {
    for (std::size_t count = 0; count <= domain.size(); ++count) {
      if (!generate_subsets(domain, count, visit)) return false;
    }
    return true;
  }
  const std::span<std::size_t> digits = arena_.array<std::size_t>(factors.size());
  const auto visit_next = [&] {
    Object* const function = new_function(arena_, generator.domain);
    for (std::size_t i = 0; i < digits.size(); ++i) function->items()[i] = generator.factors[i][digits[i]];
    return visit(Value(function));
  };
  while (trip(visit_next)) {
    std::size_t i = digits.size();
    for (; i > 0 && ++digits[i - 1] == factors[i - 1].size(); --i) digits[i - 1] = 0;
    if (i == 0) return true;
  }
  return false;
}

bool Evaluator::generate_subsets(Value set, std::size_t size, Visit visit) {
  if (size > set.size()) return true;
  const std::span<std::size_t> chosen = arena_.array<std::size_t>(size);
  std::iota(chosen.begin(), chosen.end(), 0);
  const auto visit_next = [&] {
    Object* const subset = new_object(arena_, Kind::Set, size);
    for (std::size_t i = 0; i < size; ++i) subset->items()[i] = set[chosen[i]];
    return visit(Value(subset));
  };
  while (trip(visit_next)) {
    std::size_t i = size;
    while (i > 0 && chosen[i - 1] == set.size() - size + i - 1) --i;
    if (i == 0) return true;
    std::iota(chosen.begin() + static_cast<std::ptrdiff_t>(i - 1), chosen.end(), chosen[i - 1] + 1);
  }
  return false;
}

}  // namespace weft::tla
