#include "lang/tla/model/unfolding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lang/tla/spec/analysis.h"
#include "lang/tla/values/describe.h"

namespace weft::tla {
namespace {

void add_conjuncts(Evaluator& evaluator, const Part& part, std::vector<Part>& conjuncts) {
  if (level_of(*part.scoped.expr, part.scoped.env) < Level::Temporal) {
    conjuncts.push_back(part);
    return;
  }
  const Scoped scoped = unfolded(evaluator, part.scoped);
  const auto add = [&](Scoped each) { add_conjuncts(evaluator, {each, part.binding}, conjuncts); };
  if (scoped->op == Op::And) {
    for (std::size_t i = 0; i < scoped->operands.size(); ++i) add(scoped[i]);
  } else if (scoped->op == Op::Forall && has_constant_set(scoped)) {
    for (const Part& each : instances_of(evaluator, {scoped, part.binding})) add_conjuncts(evaluator, each, conjuncts);
  } else if (scoped->op == Op::If && has_constant_set(scoped)) {
    add({&evaluator.arm_of(*scoped.expr, scoped.env), scoped.env});
  } else if (scoped->op == Op::Implies && has_constant_set(scoped)) {
    if (evaluator.is_true(scoped[0])) add(scoped[1]);
  } else {
    conjuncts.push_back({scoped, part.binding});
  }
}

/// An operand or a body is searched without an environment, since `free` of the whole has led to all that it can use.
bool reads_level(const Spec& spec, Scoped whole) {
  std::vector<Scoped> open{whole};
  std::set<std::pair<const Expr*, const Env*>> seen;
  while (!open.empty()) {
    const auto [expr, env] = open.back();
    open.pop_back();
    if (!seen.emplace(expr, env).second) continue;
    if (is_level_of_state(spec, *expr)) return true;
    for (const Expr* const operand : expr->operands) open.push_back({operand});
    if (expr->op == Op::Call) open.push_back({expr->definition->body});
    for (const std::uint32_t position : expr->free) {
      const Env* const entry = pop(env, position);
      if (entry != nullptr && entry->expr != nullptr) open.push_back({entry->expr, entry->scope});
    }
  }
  return false;
}

}  // namespace

void refuse_level_in_subscript(const Constants& constants, Scoped step) {
  if (constants.has_level() && reads_level(constants.spec(), step[1]))
    throw InputError(step[1]->span,
                     R"(TLCGet("level") is not supported in the subscript of a property or of fairness)");
}

bool has_constant_set(Scoped quantifier) { return level_of(*quantifier[0].expr, quantifier.env) == Level::Constant; }

std::vector<Part> instances_of(Evaluator& evaluator, const Part& quantifier) {
  const auto [expr, env] = quantifier.scoped;
  const auto& [names, is_tuple] = expr->bounds.front();
  const std::string before = quantifier.binding + (quantifier.binding.empty() ? "" : ", ") +
                             (is_tuple ? fmt::format("<<{}>>", fmt::join(names, ", ")) : names.front());
  std::vector<Part> instances;
  for (const Value element : evaluator.set_value((*expr)[0], env).items())
    instances.push_back({{&expr->last(), evaluator.bind(*expr, 0, element, env)}, before + " = " + quote(element)});
  return instances;
}

Scoped unfolded(Evaluator& evaluator, Scoped scoped) {
  constexpr int most = 10'000;
  for (int i = 0; i < most; ++i) {
    const std::optional<Scoped> meant = evaluator.unfold(scoped);
    if (!meant) return scoped;
    scoped = *meant;
  }
  throw InputError(scoped->span, "this is defined by itself");
}

std::vector<Part> temporal_conjuncts(Evaluator& evaluator, Scoped formula) {
  std::vector<Part> conjuncts;
  add_conjuncts(evaluator, {formula}, conjuncts);
  return conjuncts;
}

lts::StepDescription describe_call(Evaluator& evaluator, Scoped call) {
  const Definition& definition = *call->definition;
  lts::StepDescription step{.rule = definition.name,
                            .origin = {definition.span.source->path(), definition.span.line()}};
  for (std::size_t i = 0; i < call->operands.size(); ++i) {
    if (call[i]->op == Op::Lambda || level_of(*call[i].expr, call.env) > Level::State) continue;
    // An argument that the action does not need may have no value.
    try {
      step.arguments.push_back(describe(evaluator.value(call[i]), definition.parameters[i]));
    } catch (const EvaluationError&) {
      continue;
    } catch (const InputError&) {
      continue;
    }
  }
  return step;
}

}  // namespace weft::tla
