#include "lang/tla/spec/analysis.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

#include <algorithm>
#include <span>
#include <tuple>
#include <vector>

#include "lang/tla/spec/natives.h"

namespace weft::tla {
namespace {

Native native_of(const Expr& expr) { return natives()[expr.number].native; }

Level own_level(const Spec& spec, const Expr& expr) {
  if (expr.op == Op::Variable || expr.op == Op::Substitute || is_level_of_state(spec, expr)) return Level::State;
  if (expr.op >= Op::Prime && expr.op <= Op::StepThatChanges) return Level::Action;
  return expr.op >= Op::Always && expr.op <= Op::StrongFairness ? Level::Temporal : Level::Constant;
}

bool has_own_effects(const Expr& expr) { return expr.op == Op::Native && native_of(expr) >= Native::Print; }

bool has_own_loop(const Expr& expr) {
  return !expr.bounds.empty() || expr.is_recursive || expr.op == Op::Enabled || expr.op == Op::UnionOf ||
         (expr.op == Op::Native && native_of(expr) >= Native::Cardinality && !has_own_effects(expr));
}

bool is_symbolic(const Expr& expr) {
  switch (expr.op) {
    case Op::Nat:
    case Op::Int:
    case Op::Strings:
    case Op::Seq:
    case Op::Range:
    case Op::Powerset:
    case Op::Product:
    case Op::FunctionSet:
    case Op::RecordSet: return true;
    case Op::Union:
    case Op::Intersection:
    case Op::Difference:
    case Op::If: return std::ranges::any_of(expr.operands, &Expr::is_symbolic);
    case Op::Filter: return expr[0].is_symbolic;
    case Op::Let: return expr[1].is_symbolic;
    case Op::Call: return expr.definition->body->is_symbolic && !expr.is_recursive && !expr.definition->body->draws;
    case Op::UnionOf:
      return expr[0].op == Op::Map ? expr[0].last().is_symbolic
                                   : expr[0].op == Op::Set && std::ranges::any_of(expr[0].operands, &Expr::is_symbolic);
    default: return false;
  }
}

/// Is it a domain on which TLC builds a function at once?
bool is_listed(const Expr* set) {
  return !set->is_symbolic || set->op == Op::Range || (set->op == Op::Call && is_listed(set->definition->body));
}

/// If in doubt, an entry is not needed.
std::uint64_t needed_by(const Expr& expr) {
  std::uint64_t needed = 0;
  switch (expr.op) {
    case Op::Local: return expr.number < 64 ? std::uint64_t{1} << expr.number : 0;
    case Op::Let: return (expr[1].needed >> 1U) | (expr[1].always_uses(0) ? expr[0].needed : 0);
    case Op::Call:
      for (std::size_t i = 0; !expr.is_recursive && i < expr.operands.size(); ++i)
        needed |= expr.definition->body->always_uses(expr.operands.size() - 1 - i) ? expr[i].needed : 0;
      return needed;
    case Op::CallLocal:
    case Op::Lambda: return 0;
    case Op::Equal:
    case Op::Apply:
    case Op::Union:
    case Op::Intersection:
    case Op::Difference: return expr[0].needed | expr[1].needed;
    default: return expr.operands.empty() ? 0 : expr[0].needed;
  }
}

std::uint8_t constructors_of(const Expr& expr) {
  // A recursion could count for ever.
  constexpr int most = 4;
  switch (expr.op) {
    case Op::Function: return static_cast<std::uint8_t>(std::min(expr.last().constructors + 1, most));
    case Op::Apply: return static_cast<std::uint8_t>(std::max(expr[0].constructors - 1, 0));
    case Op::Call: return expr.definition->body->constructors;
    case Op::Substitute:
    case Op::Let: return expr.last().constructors;
    case Op::If:
    case Op::Case: return std::ranges::max(expr.operands, {}, &Expr::constructors)->constructors;
    default: return 0;
  }
}

using Positions = std::vector<std::uint32_t>;

/// It takes a copy, since a recursive definition may be its own part.
void add_positions(Positions& whole, Positions part, std::size_t pushed, std::size_t popped) {
  std::erase_if(part, [&](std::uint32_t position) { return position < pushed; });
  for (const std::uint32_t position : part) {
    const auto moved = static_cast<std::uint32_t>(position - pushed + popped);
    if (const auto at = std::ranges::lower_bound(whole, moved); at == whole.end() || *at != moved)
      whole.insert(at, moved);
  }
}

bool is_relevant(const Expr& expr, std::size_t operand) {
  return expr.op != Op::Call ||
         std::ranges::binary_search(expr.definition->body->relevant, expr.operands.size() - 1 - operand);
}

/// Adds what a part depends on, whose environment lacks `popped` entries of the whole's and has `pushed` others.
void include(Expr& whole, const Expr& part, std::size_t pushed, std::size_t popped, bool is_part_relevant) {
  whole.level = std::max(whole.level, part.level);
  whole.variables |= part.variables;
  whole.has_loops = whole.has_loops || part.has_loops;
  add_positions(whole.free, part.free, pushed, popped);
  if (is_part_relevant) add_positions(whole.relevant, part.relevant, pushed, popped);
}

/// Returns whether anything has changed.
bool update(const Spec& spec, Expr& expr) {
  const auto facts = [&] {
    return std::tuple(expr.level, expr.has_effects, expr.has_loops, expr.is_symbolic, expr.variables, expr.free.size(),
                      expr.relevant.size(), expr.needed, expr.draws, expr.constructors);
  };
  const auto before = facts();
  expr.level = own_level(spec, expr);
  if (expr.level == Level::State && expr.op != Op::Substitute)
    expr.variables |= std::uint64_t{1} << (expr.op == Op::Variable ? std::min<std::int64_t>(expr.number, 63) : 63);
  expr.has_effects = has_own_effects(expr) || std::ranges::any_of(expr.operands, &Expr::has_effects);
  expr.draws = (expr.op == Op::Native && native_of(expr) >= Native::RandomElement) ||
               std::ranges::any_of(expr.operands, &Expr::draws);
  expr.has_loops = has_own_loop(expr);
  expr.needed = needed_by(expr);
  expr.constructors = constructors_of(expr);
  expr.is_symbolic = is_symbolic(expr);
  if (expr.op == Op::Local || expr.op == Op::CallLocal) {
    for (Positions* const positions : {&expr.free, &expr.relevant})
      add_positions(*positions, {static_cast<std::uint32_t>(expr.number)}, 0, 0);
  }
  for (std::size_t i = 0; i < expr.operands.size(); ++i)
    include(expr, expr[i], entries_for(expr, i), 0, is_relevant(expr, i));
  if (expr.op == Op::Call) {
    const Expr& body = *expr.definition->body;
    include(expr, body, expr.operands.size(), std::max<std::int64_t>(expr.number, 0), true);
    // As in TLC, a constant without parameters is evaluated once, even if it draws at random.
    const bool is_once = expr.operands.empty() && body.free.empty() && body.level == Level::Constant;
    expr.has_effects = expr.has_effects || (body.has_effects && !is_once);
    expr.draws = expr.draws || (body.draws && !is_once);
  }
  if (expr.op == Op::Enabled) expr.level = Level::State;
  if (expr.is_closed_constant()) expr.has_loops = false;
  return facts() != before;
}

void add_derived_actions(Spec& spec) {
  for (std::size_t i = 0, written = spec.expressions.size(); i < written; ++i) {
    Expr& expr = spec.expressions[i];
    if (expr.op == Op::StepOrStutter) {
      Expr& negation = spec.add(Op::Not, expr.span, {expr.operands[0]});
      expr.operands.push_back(&spec.add(Op::StepThatChanges, expr.span, {&negation, expr.operands[1]}));
    } else if (expr.op == Op::WeakFairness || expr.op == Op::StrongFairness) {
      expr.operands.push_back(&spec.add(Op::StepThatChanges, expr.span, expr.operands));
      expr.operands.push_back(&spec.add(Op::Enabled, expr.span, {expr.operands.back()}, expr.number));
    }
  }
}

}  // namespace

std::size_t entries_for(const Expr& expr, std::size_t operand) {
  if (operand + 1 < expr.operands.size()) return 0;
  if (expr.op == Op::Lambda) return expr.number;
  if (expr.op == Op::Let || expr.op == Op::Except) return 1;
  std::size_t entries = 0;
  for (const Bound& bound : expr.bounds) entries += bound.names.size();
  return entries;
}

const Expr* prime_in(const Expr& expr) {
  if (expr.level < Level::Action || expr.is_recursive) return nullptr;
  if (expr.op >= Op::Prime && expr.op <= Op::StepThatChanges) return &expr;
  // An argument or a LET may be used only under ENABLED.
  if (expr.op == Op::Call) return prime_in(*expr.definition->body);
  if (expr.op == Op::Let || expr.op == Op::CallLocal) return expr.op == Op::Let ? prime_in(expr[1]) : nullptr;
  for (const Expr* const operand : expr.operands) {
    if (const Expr* const prime = prime_in(*operand)) return prime;
  }
  return nullptr;
}

bool is_level_of_state(const Spec& spec, const Expr& expr) {
  return expr.op == Op::Native && native_of(expr) == Native::TlcGet && expr[0].op == Op::String &&
         spec.names[expr[0].number] == "level";
}

void analyse(Spec& spec) {
  add_derived_actions(spec);
  std::uint32_t count = 0;
  for (Expr& expr : spec.expressions) expr.id = count++;
  boost::adjacency_list<> uses(count);
  for (const Expr& expr : spec.expressions) {
    for (const Expr* const operand : expr.operands) boost::add_edge(expr.id, operand->id, uses);
    if (expr.op == Op::Call) boost::add_edge(expr.id, expr.definition->body->id, uses);
  }
  // The components come in an order in which each uses only itself and earlier ones.
  std::vector<std::size_t> component(count);
  std::vector<std::vector<Expr*>> members(boost::strong_components(uses, component.data()));
  for (Expr& expr : spec.expressions) {
    expr.is_recursive = expr.op == Op::Call && component[expr.id] == component[expr.definition->body->id];
    members[component[expr.id]].push_back(&expr);
  }
  for (const std::vector<Expr*>& each : members) {
    while (std::ranges::count_if(each, [&](Expr* expr) { return update(spec, *expr); }) > 0 && each.size() > 1)
      continue;
  }
  for (Expr& expr : spec.expressions) {
    if (expr.op == Op::Function && members[component[expr.id]].size() == 1 &&
        std::ranges::all_of(std::span(expr.operands).first(expr.bounds.size()), is_listed))
      expr.number = 0;
  }
  // A call from outside starts the recursion.
  for (Expr& expr : spec.expressions)
    expr.is_recursive =
        expr.op == Op::Call && (expr.is_recursive || members[component[expr.definition->body->id]].size() > 1);
}

}  // namespace weft::tla
