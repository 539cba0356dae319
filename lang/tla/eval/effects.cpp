#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lang/tla/eval/evaluator.h"
#include "lang/tla/values/describe.h"
#include "lts/mix.h"

namespace weft::tla {

Value Evaluator::effect(Native native, const Expr& expr, const Env* env) {
  switch (native) {
    case Native::Print:
    case Native::PrintT: {
      const Value printed = value(expr[0], env);
      if (now_.output != nullptr) *now_.output += to_string(printed) + "\n";
      return native == Native::Print ? eval(expr[1], env) : Value::boolean(true);
    }
    case Native::TlcGet: return tlc_get(expr, env);
    case Native::TlcSet: {
      const Value key = value(expr[0], env);
      if (now_.purpose != Purpose::Assumption || !key.is_integer()) {
        throw InputError(expr.span,
                         "TLCSet is supported only in an ASSUME, for a numbered register; in a search, its "
                         "effect would depend on the order of the states");
      }
      if (constants_.registers_in_constants.contains(key.number()))
        throw InputError(expr.span, "this register cannot be set again, since a definition has kept its value");
      constants_.registers[key.number()] = constants_.values().intern(value(expr[1], env));
      return Value::boolean(true);
    }
    default:
      if (now_.purpose == Purpose::Search && now_.constants == 0) {
        throw InputError(expr.span,
                         fmt::format("{} is supported only in constants, assumptions and the initial predicate, "
                                     "since a search must try every step; use \\E",
                                     natives()[expr.number].name));
      }
      constants_.has_drawn_at_random = true;
      return draw(native, expr, env);
  }
}

Value Evaluator::tlc_get(const Expr& expr, const Env* env) {
  const Value key = value(expr[0], env);
  if (key.is_integer()) {
    const auto found = constants_.registers.find(key.number());
    if (found == constants_.registers.end())
      throw EvaluationError(expr.span, fmt::format("no ASSUME has set the register {} with TLCSet", key.number()));
    if (now_.constants > 0 && now_.purpose == Purpose::Assumption)
      constants_.registers_in_constants.insert(key.number());
    return telling_apart(found->second, expr);
  }
  const std::string& name = expect(Kind::String, key, expr[0]).text();
  if (name == "level" && expr[0].op == Op::String) {
    if (now_.state.empty()) return Value::integer(0);
    return Value::integer(resolve(now_.state[constants_.variables() - 1], expr).number() + (now_.is_primed ? 1 : 0));
  }
  if (name == "-Dtlc2.tool.impl.Tool.cdot") return string("true");
  if (name != "config") throw InputError(expr.span, fmt::format("TLCGet({}) is not supported", quote(key)));
  // On any number of threads, the results are those of one worker.
  std::array<std::pair<Value, Value>, 3> fields{
      {{string("mode"), string("bfs")},
       {string("worker"), Value::integer(1)},
       {string("deadlock"), Value::boolean(constants_.spec().checks_deadlock)}}};
  return make_function(arena_, fields);
}

std::uint64_t Evaluator::random_below(std::uint64_t bound) { return lts::mix(0, random_++) % bound; }

/// Draws from a set of functions or of subsets without building it.
Value Evaluator::random_element(Value set, const Expr& site) {
  const std::optional<Generator> all = generator_of(set);
  if (!all || all->size <= 0) {
    set = resolve(set, site);
    if (set.size() == 0) throw EvaluationError(site.span, "nothing can be drawn from the empty set");
    return set[random_below(set.size())];
  }
  if (all->op == Op::Range)
    return Value::integer(all->factors[0].number() +
                          static_cast<std::int64_t>(random_below(static_cast<std::uint64_t>(all->size))));
  if (all->op == Op::Powerset) return random_subset(all->domain, 0.5);
  Object* const function = new_function(arena_, all->domain);
  std::ranges::transform(all->factors, function->items().begin(),
                         [&](Value factor) { return random_element(factor, site); });
  return Value(function);
}

Value Evaluator::random_subset(Value set, double chance) {
  constexpr std::uint64_t steps = std::uint64_t{1} << 32U;
  return collect([&](auto add) {
    for (const Value element : set.items()) {
      if (static_cast<double>(random_below(steps)) < chance * steps) add(element);
    }
  });
}

Value Evaluator::draw(Native native, const Expr& expr, const Env* env) {
  Value set = any_set(expr.last(), env);
  if (native == Native::RandomElement) return random_element(set, expr);
  const std::int64_t count = number(expr[0], env);
  if (count < 0 || std::cmp_greater(count, most_elements))
    throw EvaluationError(expr[0].span, fmt::format("{} elements cannot be drawn", count));
  if (native == Native::RandomSetOfSubsets) {
    set = resolve(set, expr);
    const double chance = static_cast<double>(number(expr[1], env)) / static_cast<double>(set.size());
    return collect([&](auto add) {
      for (std::int64_t i = 0; i < count; ++i) add(random_subset(set, chance));
    });
  }
  const std::optional<Generator> all = generator_of(set);
  if (all && all->size > 2 * static_cast<double>(count)) {
    std::set<Value, decltype(&less)> drawn(less);
    while (std::ssize(drawn) < count) drawn.insert(random_element(set, expr));
    return sorted_set(arena_, std::vector(drawn.begin(), drawn.end()));
  }
  const std::span<Value> elements = arena_.copy(resolve(set, expr).items());
  const std::size_t kept = std::min<std::size_t>(count, elements.size());
  for (std::size_t i = 0; i < kept; ++i) std::swap(elements[i], elements[i + random_below(elements.size() - i)]);
  return make_set(arena_, elements.first(kept));
}

}  // namespace weft::tla
