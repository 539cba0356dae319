#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <span>

#include "lang/tla/eval/evaluator.h"

namespace weft::tla {

/// Returns the operands of a form that has a Generator, those of a set of records in the order of their fields.
std::span<Value> Evaluator::parts_of(const Expr& expr, const Env* env) {
  const Value fields = expr.op == Op::RecordSet ? constants_.fields(expr) : Value();
  const std::span<Value> parts = arena_.array<Value>(fields ? fields.size() : expr.operands.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Expr& operand = expr[fields ? fields[i].number() : i];
    if (expr.op == Op::Range) {
      parts[i] = Value::integer(number(operand, env));
    } else if (expr.op == Op::FunctionSet && i == 1 && parts[0].kind() == Kind::Set && parts[0].size() == 0) {
      parts[i] = parts[0];
    } else {
      const Value set = any_set(operand, env);
      parts[i] = set.kind() == Kind::Closure ? set : resolve(set, operand);
    }
  }
  return parts;
}

/// No part may be lazy.
Evaluator::Generator Evaluator::generator(const Expr& expr, std::span<const Value> parts) {
  Generator result{.op = expr.op, .factors = parts, .size = 1};
  switch (expr.op) {
    case Op::Range: return {expr.op, {}, parts, static_cast<double>(parts[1].number() - parts[0].number() + 1)};
    case Op::Powerset: return {expr.op, parts[0], {}, std::exp2(parts[0].size())};
    case Op::FunctionSet: {
      const std::span<Value> ranges = arena_.array<Value>(parts[0].size());
      std::ranges::fill(ranges, parts[1]);
      result.domain = parts[0];
      result.factors = ranges;
      break;
    }
    case Op::RecordSet: result.domain = constants_.fields(expr)->domain; break;
    default: result.domain = make_range(arena_, 1, std::ssize(parts));
  }
  for (const Value factor : result.factors)
    result.size = factor.size() == 0 ? 0 : result.size * static_cast<double>(factor.size());
  return result;
}

/// Returns nothing unless the set is a Closure of a form that has a Generator.
std::optional<Evaluator::Generator> Evaluator::generator_of(Value set) {
  if (set.kind() != Kind::Closure || closure_of(set).parts.empty()) return std::nullopt;
  const Expr& expr = *closure_of(set).scoped.expr;
  const std::span<Value> parts = arena_.copy(closure_of(set).parts);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const bool is_unused = expr.op == Op::FunctionSet && i == 1 && parts[0].size() == 0;
    parts[i] = is_unused ? parts[0] : resolve(parts[i], expr);
  }
  return generator(expr, parts);
}

Value Evaluator::generate_if_small(const Expr& expr, const Env* env) {
  constexpr double small = 256;
  Closure result = lazy(expr, env);
  const std::span<const Value> parts = result.parts = parts_of(expr, env);
  // An empty part counts as one element, so that the bound is also that of each part.
  const auto most_of = [](Value set) {
    return std::max(set.is_lazy() ? closure_of(set).most : static_cast<double>(set.size()), 1.0);
  };
  if (std::ranges::none_of(parts, &Value::is_lazy)) {
    const Generator all = generator(expr, parts);
    if (all.size <= small) return generate_all(all, expr);
    result.most = all.size;
  } else if (expr.op == Op::Powerset) {
    result.most = std::exp2(most_of(parts[0]));
  } else if (expr.op == Op::FunctionSet) {
    result.most = std::max(most_of(parts[0]), std::pow(most_of(parts[1]), most_of(parts[0])));
  } else {
    result.most = std::transform_reduce(parts.begin(), parts.end(), 1.0, std::multiplies(), most_of);
  }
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
