#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "base/numbers.h"
#include "lang/tla/eval/evaluator.h"
#include "lang/tla/values/describe.h"

namespace weft::tla {
namespace {

Value count_of(std::size_t size) { return Value::integer(static_cast<std::int64_t>(size)); }

/// Returns the position of each character of UTF-8, and then that of the end.
std::vector<std::size_t> character_starts(const std::string& text) {
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == 0 || starts_character(text[i])) starts.push_back(i);
  }
  return starts;
}

Value concatenation(Arena& arena, std::span<const Value> first, std::span<const Value> second) {
  Object* const result = new_object(arena, Kind::Function, first.size() + second.size());
  std::ranges::copy(second, std::ranges::copy(first, result->items().begin()).out);
  return finished(result);
}

/// Returns the set of the functions from `domain` onto the equally many `elements`.
Value bijections(Arena& arena, Value domain, Value elements, const Expr& site) {
  constexpr std::size_t most = 10;
  if (elements.size() > most)
    throw InputError(site.span,
                     fmt::format("{} elements are more than the limit of {} to permute", elements.size(), most));
  std::vector<Value> all;
  const std::span<Value> order = arena.copy(elements.items());
  do {
    Object* const function = new_function(arena, domain);
    std::ranges::copy(order, function->items().begin());
    all.emplace_back(function);
  } while (std::ranges::next_permutation(order, less).found);
  return sorted_set(arena, all);
}

std::int64_t fitted(std::int64_t number, const Expr& site) {
  if (!std::in_range<std::int32_t>(number))
    throw EvaluationError(site.span, "this does not fit 32 bits", lts::Flaw::Overflow);
  return number;
}

Value binomial(std::int64_t n, std::int64_t k, const Expr& site) {
  if (k < 0 || k > n) throw EvaluationError(site.span, fmt::format("{} cannot be chosen from {}", k, n));
  std::int64_t result = 1;
  for (std::int64_t i = 0; i < std::min(k, n - k); ++i) {
    result = fitted(result * (n - i) / (i + 1), site);
  }
  return Value::integer(result);
}

bool has_counts(Value bag) {
  return bag.kind() == Kind::Function &&
         std::ranges::all_of(bag.items(), [](Value count) { return count.is_integer() && count.number() > 0; });
}

}  // namespace

Value Evaluator::native(const Expr& expr, const Env* env) {
  const Native native = natives()[expr.number].native;
  switch (native) {
    case Native::Len:
    case Native::Concatenate:
    case Native::Append:
    case Native::Head:
    case Native::Tail:
    case Native::SelectSeq:
    case Native::SortSeq: return sequence_operator(native, expr, env);
    case Native::SubSeq: return subsequence(expr, env);
    case Native::Singleton: {
      std::array<std::pair<Value, Value>, 1> pair{{{value(expr[0], env), eval(expr[1], env)}}};
      return make_function(arena_, pair);
    }
    case Native::Merge: return merge(expr, env);
    case Native::TlcEval: {
      const Value result = eval(expr[0], env);
      return is_closure_of(Op::Function, result) ? open(result, expr) : result;
    }
    case Native::Assert:
      if (test(expr[0], env)) return Value::boolean(true);
      if (const Value why = value(expr[1], env); why.kind() == Kind::String)
        throw EvaluationError(expr.span, why.text(), lts::Flaw::Assertion);
      throw EvaluationError(expr.span, to_string(value(expr[1], env)), lts::Flaw::Assertion);
    case Native::ModelValue: {
      const std::string& name = expect(Kind::String, value(expr[0], env), expr[0]).text();
      return telling_apart(constants_.values().name(Kind::ModelValue, name), expr);
    }
    case Native::HasCounts: return Value::boolean(has_counts(value(expr[0], env)));
    case Native::SumOfItems: {
      std::int64_t sum = 0;
      for (const Value item : value(expr[0], env).items()) sum += expect(Kind::Integer, item, expr).number();
      return Value::integer(fitted(sum, expr));
    }
    case Native::Atoi: {
      const std::string& text = expect(Kind::String, value(expr[0], env), expr[0]).text();
      if (const std::optional<std::int32_t> parsed = parse_integer<std::int32_t>(text)) return Value::integer(*parsed);
      throw EvaluationError(expr.span, fmt::format("{} is not an integer of 32 bits", quote(string(text))));
    }
    case Native::Binomial: {
      const std::int64_t n = number(expr[0], env);
      return binomial(n, number(expr[1], env), expr);
    }
    case Native::Cardinality: return cardinality(expr[0], env);
    case Native::FoldSet:
    case Native::FoldFunction:
    case Native::FoldFunctionOnSet:
    case Native::FoldBag: return fold_up(native, expr, env);
    case Native::SelectInSubSeq:
    case Native::SelectLastInSubSeq: return select_in(native, expr, env);
    case Native::ToString: return string(to_string(telling_apart(value(expr[0], env), expr[0])));
    case Native::MapThenFoldSet:
    case Native::FoldLeft:
    case Native::FoldRight: return fold(native, expr, env);
    default: return native >= Native::Print ? effect(native, expr, env) : set_operator(native, expr, env);
  }
}

Value Evaluator::sequence(Value value, const Expr& site) {
  value = shallow(value, site);
  if (!value.is_sequence())
    throw EvaluationError(
        site.span, fmt::format("{} is {}, which is not a sequence", site.span.quote(), quote(resolve(value, site))));
  return value;
}

Value Evaluator::sequence_operator(Native native, const Expr& expr, const Env* env) {
  const Value first = shallow(eval(expr[0], env), expr[0]);
  if (first.kind() == Kind::String && native == Native::Len) return count_of(character_starts(first.text()).size() - 1);
  if (first.kind() == Kind::String && native == Native::Concatenate)
    return string(first.text() + expect(Kind::String, value(expr[1], env), expr[1]).text());
  if (first.kind() == Kind::String && native == Native::Tail && !first.text().empty())
    return string(first.text().substr(character_starts(first.text())[1]));
  const std::span<const Value> items = sequence(first, expr[0]).items();
  const auto holds = [&](std::initializer_list<Value> arguments) {
    return expect(Kind::Boolean, call_with({&expr[1], env}, arguments), expr[1]).truth();
  };
  switch (native) {
    case Native::Len: return count_of(items.size());
    case Native::Concatenate: return concatenation(arena_, items, sequence(eval(expr[1], env), expr[1]).items());
    case Native::Append: return concatenation(arena_, items, std::array{eval(expr[1], env)});
    case Native::SelectSeq: {
      const std::span<Value> kept = arena_.copy(items);
      return make_sequence(
          arena_, {kept.begin(), std::ranges::remove_if(kept, [&](Value item) { return !holds({item}); }).begin()});
    }
    case Native::SortSeq: {
      // The operator need not be a strict order, which the library's sorts would take for granted.
      const std::span<Value> sorted = arena_.copy(items);
      for (std::size_t i = 1; i < sorted.size(); ++i) {
        for (std::size_t j = i; j > 0 && holds({sorted[j], sorted[j - 1]}); --j) std::swap(sorted[j], sorted[j - 1]);
      }
      return make_sequence(arena_, sorted);
    }
    default:
      if (items.empty())
        throw EvaluationError(
            expr.span,
            fmt::format("{} is empty, so it has no {}", expr[0].span.quote(), native == Native::Head ? "Head" : "Tail"),
            lts::Flaw::Index);
      return native == Native::Head ? items.front() : make_sequence(arena_, items.subspan(1));
  }
}

Value Evaluator::subsequence(const Expr& expr, const Env* env) {
  const Value whole = shallow(eval(expr[0], env), expr[0]);
  const bool is_text = whole.kind() == Kind::String;
  const std::vector<std::size_t> starts = is_text ? character_starts(whole.text()) : std::vector<std::size_t>();
  const std::size_t size = is_text ? starts.size() - 1 : sequence(whole, expr[0]).size();
  const std::int64_t first = number(expr[1], env);
  const std::int64_t last = number(expr[2], env);
  if (first > last) return is_text ? string("") : make_sequence(arena_, {});
  if (first < 1 || std::cmp_greater(last, size)) {
    throw EvaluationError(expr.span,
                          fmt::format("{}..{} is not within the sequence, whose length is {}", first, last, size),
                          lts::Flaw::Index);
  }
  return is_text ? string(whole.text().substr(starts[first - 1], starts[last] - starts[first - 1]))
                 : make_sequence(arena_, whole.items().subspan(first - 1, last - first + 1));
}

Value Evaluator::merge(const Expr& expr, const Env* env) {
  std::array<Value, 2> both;
  for (std::size_t i = 0; i < 2; ++i) both[i] = expect(Kind::Function, shallow(eval(expr[i], env), expr[i]), expr[i]);
  const auto [f, g] = both;
  const Value domain = union_of(arena_, domain_of(arena_, f), domain_of(arena_, g));
  Object* const result = new_function(arena_, domain);
  for (std::size_t i = 0, in_f = 0, in_g = 0; i < domain.size(); ++i) {
    if (in_g < g.size() && same(g.key(in_g), domain[i])) result->items()[i] = g[in_g++];
    if (in_f < f.size() && same(f.key(in_f), domain[i])) result->items()[i] = f[in_f++];
  }
  return finished(result);
}

Value Evaluator::cardinality(const Expr& expr, const Env* env) {
  const Value set = any_set(expr, env);
  if (const std::optional<Generator> all = generator_of(set);
      all && all->size <= std::numeric_limits<std::int32_t>::max())
    return Value::integer(static_cast<std::int64_t>(all->size));
  return count_of(resolve(set, expr).size());
}

/// Returns a position in the whole sequence, or zero.
Value Evaluator::select_in(Native native, const Expr& expr, const Env* env) {
  const std::span<const Value> items = sequence(subsequence(expr, env), expr[0]).items();
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::size_t at = native == Native::SelectInSubSeq ? i : items.size() - 1 - i;
    if (expect(Kind::Boolean, call_with({&expr[3], env}, {items[at]}), expr[3]).truth())
      return count_of(at + number(expr[1], env));
  }
  return count_of(0);
}

Value Evaluator::set_operator(Native native, const Expr& expr, const Env* env) {
  if (native == Native::SetToSeq) return make_sequence(arena_, telling_apart(set_value(expr[0], env), expr[0]).items());
  const Value set = set_value(expr.last(), env);
  switch (native) {
    case Native::Permutations: return bijections(arena_, set, set, expr);
    case Native::SetToSeqs: return bijections(arena_, make_range(arena_, 1, std::ssize(set.items())), set, expr);
    case Native::KSubset:
      return collect([&, size = static_cast<std::size_t>(number(expr[0], env))](auto add) {
        generate_subsets(set, size, [&](Value subset) {
          add(subset);
          return true;
        });
      });
    default:
      if (set.size() == 0 || !set[0].is_integer() || !set.items().back().is_integer())
        throw EvaluationError(expr.span, fmt::format("{} has no least or greatest integer", quote(set)));
      return native == Native::Min ? set[0] : set.items().back();
  }
}

/// The value is built, as that of each step of a fold must be, lest it start a chain. But what has a hole stays lazy.
Value Evaluator::resolved_if_possible(const Expr& expr, const Env* env) {
  Value result = eval(expr, env);
  if (result.is_lazy()) succeeds([&] { result = resolve(result, expr); });
  return result;
}

Value Evaluator::fold_step(Scoped lambda, std::initializer_list<Value> arguments) {
  const Scoped body = body_of(lambda, arguments);
  return resolved_if_possible(*body.expr, body.env);
}

Value Evaluator::fold(Native native, const Expr& expr, const Env* env) {
  const Scoped op{&expr[0], env};
  Value result = resolved_if_possible(expr[native == Native::FoldRight ? 2 : 1], env);
  if (native == Native::MapThenFoldSet) {
    std::vector<Value> order;
    for (Value rest = set_value(expr[4], env); rest.size() > 0;) {
      const Value chosen = order.emplace_back(call_with({&expr[3], env}, {rest}));
      if (!find_element(rest, chosen))
        throw EvaluationError(expr[3].span, fmt::format("{} is chosen, but is not in {}", quote(chosen), quote(rest)));
      rest = difference_of(arena_, rest, sorted_set(arena_, {&chosen, 1}));
    }
    for (const Value each : std::views::reverse(order))
      result = fold_step(op, {fold_step({&expr[2], env}, {each}), result});
    return result;
  }
  const Expr& folded = expr[native == Native::FoldRight ? 1 : 2];
  const Value function = expect(Kind::Function, shallow(resolved_if_possible(folded, env), folded), folded);
  if (function->domain) telling_apart(function->domain, expr);
  const std::span<const Value> items = function.items();
  for (std::size_t i = 0; i < items.size(); ++i)
    result = native == Native::FoldLeft ? fold_step(op, {result, items[i]})
                                        : fold_step(op, {items[items.size() - 1 - i], result});
  return result;
}

/// Goes up a set or a domain, in the order of its elements.
Value Evaluator::fold_up(Native native, const Expr& expr, const Env* env) {
  const Scoped op{&expr[0], env};
  Value result = resolved_if_possible(expr[1], env);
  const Value given = eval(expr[2], env);
  if (native == Native::FoldFunctionOnSet && is_closure_of(Op::Function, given)) {
    // Only the items that are folded need have a value.
    const Value keys = set_value(expr[3], env);
    if (keys.size() > 1) telling_apart(keys, expr);
    for (const Value key : keys.items())
      result = fold_step(op, {apply_closure(closure_of(given), key, expr, false), result});
    return result;
  }
  const Value folded = expect(native == Native::FoldSet ? Kind::Set : Kind::Function,
                              native == Native::FoldBag ? resolve(given, expr[2]) : shallow(given, expr[2]), expr[2]);
  Value keys = native == Native::FoldSet ? folded : domain_of(arena_, folded);
  if (native == Native::FoldFunctionOnSet) keys = set_value(expr[3], env);
  if (keys.size() > 1) telling_apart(keys, expr);
  for (const Value key : keys.items()) {
    const std::optional<std::size_t> position = native == Native::FoldSet ? 0 : find_key(folded, key);
    if (!position)
      throw EvaluationError(expr.span, fmt::format("{} is not in the domain of the function", quote(key)),
                            lts::Flaw::Index);
    if (native == Native::FoldBag) {
      for (std::int64_t i = expect(Kind::Integer, folded[*position], expr[2]).number(); i > 0; --i)
        result = fold_step(op, {result, key});
    } else {
      result = fold_step(op, {native == Native::FoldSet ? key : folded[*position], result});
    }
  }
  return result;
}

}  // namespace weft::tla
