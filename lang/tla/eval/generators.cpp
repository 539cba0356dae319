#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>

#include "lang/tla/eval/evaluator.h"

namespace weft::tla {

/// Returns nothing for a set of another form. A part that is a Closure stays one, unless it `builds_parts`.
std::optional<Evaluator::Generator> Evaluator::generator(const Expr& expr, const Env* env, bool builds_parts) {
  Generator result{.op = expr.op, .size = 1};
  const auto part = [&](std::size_t operand) {
    const Value set = any_set(expr[operand], env);
    const bool stays = set.kind() == Kind::Closure && !builds_parts;
    result.has_closure = result.has_closure || stays;
    return stays ? set : resolve(set, expr[operand]);
  };
  // An empty part counts as one element beside a Closure, so that the bound is also that of each part.
  const auto size_of = [&](Value set) {
    const double size = set.kind() == Kind::Closure ? closure_of(set).most : static_cast<double>(set.size());
    return result.has_closure ? std::max(size, 1.0) : size;
  };
  std::span<Value> factors;
  switch (expr.op) {
    case Op::Range:
      factors = arena_.array<Value>(2);
      for (std::size_t i = 0; i < 2; ++i) factors[i] = Value::integer(number(expr[i], env));
      return Generator{expr.op, {}, factors, static_cast<double>(factors[1].number() - factors[0].number() + 1)};
    case Op::Powerset:
      result.domain = part(0);
      result.size = std::exp2(size_of(result.domain));
      break;
    case Op::FunctionSet:
      result.domain = part(0);
      if (result.has_closure) {
        result.size = std::max(size_of(result.domain), std::pow(size_of(part(1)), size_of(result.domain)));
        break;
      }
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
  for (const Value factor : factors) result.size = size_of(factor) == 0 ? 0 : result.size * size_of(factor);
  return result;
}

/// Returns nothing unless the set is a Closure of a form that has a Generator.
std::optional<Evaluator::Generator> Evaluator::generator_of(Value set) {
  if (set.kind() != Kind::Closure) return std::nullopt;
  const Closure& closure = closure_of(set);
  const Temporarily primed(now_.is_primed, closure.is_primed);
  return generator(*closure.scoped.expr, closure.scoped.env, true);
}

Value Evaluator::generate_if_small(const Expr& expr, const Env* env) {
  constexpr double small = 256;
  const Generator all = generator(expr, env, false).value_or(Generator());
  if (!all.has_closure && all.size <= small) return generate_all(all, expr);
  Closure result = lazy(expr, env);
  result.most = all.size;
  return Value(arena_.make(result));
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
  const auto& [op, domain, factors, size, has_closure] = generator;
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
