#include "lang/tla/system/replayer.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lang/tla/model/explanation.h"
#include "lang/tla/model/unfolding.h"
#include "lang/tla/system/needed_atoms.h"
#include "lang/tla/values/describe.h"

namespace weft::tla {

void Replayer::look_at(lts::StateView state, lts::StateView next) {
  evaluator().look_at(setup_.layout.unpack(state, evaluator().arena()),
                      setup_.layout.unpack(next, evaluator().arena()));
}

void Replayer::for_each_successor(lts::StateView from, lts::StepId step, FunctionRef<bool(const lts::State&)> found,
                                  std::string* output) {
  const std::size_t width = setup_.layout.width();
  if (from.empty()) {
    if (setup_.initial_error) throw EvaluationError(*setup_.initial_error);
    const std::span<const Word> all = setup_.initial_states ? *setup_.initial_states : std::span<const Word>();
    for (std::size_t i = 0; i < all.size() && found(lts::copy_of(all.subspan(i, width)));) i += width;
    return;
  }
  const Evaluator::Evaluation evaluation(evaluator(), {.output = output});
  look_at(from);
  const Scoped action = evaluator().restore(model_.steps[static_cast<std::size_t>(step)].action);
  evaluator().successors(action, [&](std::span<const Value> variables) {
    return found(lts::copy_of(engine().packer().patch_for(variables, *action.expr).subspan(width)));
  });
}

lts::StepDescription Replayer::name_step(lts::StateView from, lts::StepId step) {
  if (from.empty()) {
    if (setup_.false_assumption || !model_.has_behaviours()) return {.rule = "ASSUME"};
    const Expr& init = expr_of(model_.init.front());
    return init.op == Op::Call
               ? lts::StepDescription{.rule = init.definition->name, .origin = origin_of(init.definition->span)}
               : lts::StepDescription{.rule = "Init", .origin = origin_of(init.span)};
  }
  return name_call(from, step, {});
}

/// The `call` is what the step has turned out to be, if that is known.
lts::StepDescription Replayer::name_call(lts::StateView from, lts::StepId step, const Term& call) {
  const Model::Step& declared = model_.steps[static_cast<std::size_t>(step)];
  if (call.empty() && declared.call.empty())
    return {.rule = model_.rules[declared.rule].name, .origin = origin_of(expr_of(declared.action).span)};
  const Evaluator::Evaluation evaluation(evaluator());
  look_at(from);
  return describe_call(evaluator(), evaluator().restore(call.empty() ? declared.call : call));
}

lts::StepDescription Replayer::describe_step(lts::StateView from, lts::StepId step, lts::StateView to) {
  if (from.empty()) return name_step(from, step);
  Term call;
  std::string output;
  try {
    const auto goes_on = [&](const lts::State& successor) {
      if (!std::ranges::equal(successor, to)) return true;
      call = evaluator().current_action();
      return false;
    };
    for_each_successor(from, step, goes_on, &output);
  } catch (const EvaluationError&) {  // NOLINT(bugprone-empty-catch): the step keeps the name of its disjunct
  }
  lts::StepDescription result = name_call(from, step, call);
  result.output = std::move(output);
  return result;
}

std::optional<lts::FlawDescription> Replayer::refutation_of(lts::PropertyId property) {
  const lts::Property& declared = model_.properties[static_cast<std::size_t>(property)];
  for (const Term& term : model_.checks[static_cast<std::size_t>(property)].terms) {
    const Scoped formula = evaluator().restore(term);
    if (evaluator().is_true(formula)) continue;
    lts::FlawDescription flaw{.kind = declared.flaw, .name = declared.name, .origin = declared.origin};
    explain_false(evaluator(), formula, flaw);
    return flaw;
  }
  return std::nullopt;
}

/// Returns what is wrong with a completed step, if that is what the fault tells of.
std::optional<lts::FlawDescription> Replayer::flaw_of_step(lts::StateView from, lts::StateView to,
                                                           const lts::Fault& fault) {
  const Evaluator::Evaluation evaluation(evaluator());
  const auto has_error = [&](std::span<const Term> terms) -> std::optional<lts::FlawDescription> {
    try {
      for (std::size_t i = 0; i < terms.size() && evaluator().is_true(evaluator().restore(terms[i]));) ++i;
      return std::nullopt;
    } catch (const EvaluationError& error) {
      return describe_error(error);
    }
  };
  const auto look_at_step = [&] { from.empty() ? look_at(to) : look_at(from, to); };
  if (fault.property) {
    const Model::Check& check = model_.checks[static_cast<std::size_t>(*fault.property)];
    check.kind == Model::Check::Kind::Invariant ? look_at(to) : look_at_step();
    if (auto flaw = has_error(check.terms)) return flaw;
    return refutation_of(*fault.property);
  }
  look_at(to);
  if (auto flaw = has_error(model_.constraints)) return flaw;
  const auto holds = [&](const Term& term) { return evaluator().is_true(evaluator().restore(term)); };
  const bool is_within = std::ranges::all_of(model_.constraints, holds);
  look_at_step();
  return is_within && !from.empty() ? has_error(model_.action_constraints) : std::nullopt;
}

Replayer::Diagnosis Replayer::diagnose(lts::StateView from, const lts::Fault& fault) {
  if (fault.flaw == lts::Flaw::Assumption) return {setup_.why_assumption_fails};
  Diagnosis result;
  try {
    for_each_successor(from, fault.edge.step, [&](const lts::State& to) {
      const std::optional<lts::FlawDescription> flaw =
          std::ranges::equal(from, to) ? std::nullopt : flaw_of_step(from, to, fault);
      if (flaw) result = {*flaw, to, evaluator().current_action()};
      return !flaw;
    });
  } catch (const EvaluationError& error) {
    result = {describe_error(error), {}, error.action};
  }
  return result;
}

std::pair<lts::StepDescription, lts::FlawDescription> Replayer::describe_fault(lts::StateView from,
                                                                               const lts::Fault& fault) {
  const auto [flaw, to, call] = diagnose(from, fault);
  return {from.empty() ? name_step(from, {}) : name_call(from, fault.edge.step, call), flaw};
}

/// Throws the error of the first that has no value.
void Replayer::evaluate_needed_atoms(std::span<const lts::Formula> formulas, std::span<const Term> terms) {
  std::vector<Engine::Truth> atoms(terms.size());
  std::map<std::size_t, EvaluationError> errors;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    try {
      atoms[i].yes = evaluator().is_true(evaluator().restore(terms[i])) ? 1 : 0;
    } catch (const EvaluationError& error) {
      atoms[i].failed = 1;
      errors.emplace(i, error);
    }
  }
  const std::vector<Mask> needed = needed_atoms(formulas, atoms);
  for (const auto& [atom, error] : errors) {
    if ((needed[atom] & atoms[atom].failed) != 0) throw EvaluationError(error);
  }
}

lts::FlawDescription Replayer::describe_failure(lts::PropertyId property, std::uint32_t instance,
                                                lts::StateView state) {
  const lts::Property& declared = model_.properties[static_cast<std::size_t>(property)];
  lts::FlawDescription flaw{.kind = declared.flaw, .name = declared.name, .origin = declared.origin};
  const Evaluator::Evaluation evaluation(evaluator());
  look_at(state);
  try {
    if (!declared.formulas) return refutation_of(property).value_or(flaw);
    evaluate_needed_atoms(*declared.formulas, model_.checks[static_cast<std::size_t>(property)].terms);
    flaw.message = declared.formulas->at(instance).binding;
  } catch (const EvaluationError& error) {
    flaw = describe_error(error);
    flaw.message += "\nin " + declared.name;
  }
  return flaw;
}

lts::Datum Replayer::describe_state(lts::StateView state) {
  const Spec& spec = setup_.constants.spec();
  const Evaluator::Evaluation evaluation(evaluator());
  // As in TLC, a state whose ALIAS has no value is shown as it is.
  try {
    look_at(state);
    if (lts::Datum alias = spec.alias ? describe(evaluator().value({spec.alias->expr})) : lts::Datum();
        alias.kind == lts::Datum::Kind::Record)
      return alias;
  } catch (const EvaluationError&) {  // NOLINT(bugprone-empty-catch): see above
  } catch (const InputError&) {       // NOLINT(bugprone-empty-catch): see above
  }
  lts::Datum record{.kind = lts::Datum::Kind::Record, .is_tla = true};
  const std::span<const Value> values = setup_.layout.unpack(state, evaluator().arena());
  for (std::size_t i = 0; i < spec.variables.size(); ++i)
    record.parts.push_back(describe(values[i], spec.variables[i].name));
  return record;
}

std::vector<lts::RuleDescription> Replayer::describe_rules() {
  std::vector<lts::RuleDescription> rules;
  rules.reserve(model_.rules.size());
  for (const auto& [name, span, first_step, steps] : model_.rules)
    rules.push_back({name, origin_of(span), first_step, steps});
  return rules;
}

}  // namespace weft::tla
