#include "lang/tla/model/temporal.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace weft::tla {
namespace {

using Condition = lts::ActionCondition::Kind;
using Connective = lts::Formula::Kind;

constexpr std::size_t most_disjuncts = 4096;
constexpr int deepest_formula = 500;

lts::Formula compound(Connective kind, std::vector<lts::Formula> operands, const Part& written) {
  return {.kind = kind,
          .operands = std::move(operands),
          .text = std::make_shared<const std::string>(written.scoped->span.quote()),
          .binding = written.binding};
}

lts::Formula negation(lts::Formula formula) {
  if (formula.kind == Connective::Not) return formula.operands.front();
  lts::Formula result{.kind = Connective::Not, .text = std::make_shared<const std::string>("~(" + *formula.text + ")")};
  result.operands.push_back(std::move(formula));
  return result;
}

bool is_connective(Op op) {
  constexpr std::array all{Op::Not, Op::And,    Op::Or,         Op::Implies, Op::Equivalent,
                           Op::If,  Op::Always, Op::Eventually, Op::LeadsTo};
  return std::ranges::count(all, op) > 0;
}

bool is_step(Scoped scoped) { return scoped->op == Op::StepOrStutter || scoped->op == Op::StepThatChanges; }

[[noreturn]] void refuse_action(Scoped scoped) {
  throw InputError(scoped->span,
                   "an action can stand in a temporal formula only as WF, SF, []<><<A>>_v or <>[][A]_v, outside other "
                   "temporal operators; or as [][A]_v, if that is a conjunct of the whole");
}

}  // namespace

TemporalProperties::TemporalProperties(Evaluator& evaluator, Model& model, std::span<const Part> assumed)
    : evaluator_(evaluator), model_(model) {
  std::vector<std::pair<Part, bool>> all;
  std::vector<std::string> texts;
  for (const Part& each : assumed) {
    all.emplace_back(each, true);
    if (std::string text = each.scoped->span.quote(); std::ranges::count(texts, text) == 0)
      texts.push_back(std::move(text));
  }
  assumed_ = joined(true, all);
  model.fairness = texts.empty() ? "the specification has no fairness, so a run may stop in any state"
                                 : fmt::format("the specification assumes {}", fmt::join(texts, ", "));
}

void TemporalProperties::add(const Spec::Named& property, std::span<const Part> conjuncts) {
  std::vector<std::pair<std::vector<lts::ActionCondition>, std::vector<lts::Formula>>> groups;
  for (const Part& conjunct : conjuncts) {
    for (const Runs& refuting : runs_of(conjunct, false)) {
      for (Runs runs : assumed_) {
        std::ranges::copy(refuting.conditions, std::back_inserter(runs.conditions));
        std::vector<lts::Formula> claims;
        std::ranges::transform(refuting.formulas, std::back_inserter(claims), negation);
        lts::Formula claim = claims.size() == 1 ? claims.front() : compound(Connective::Or, claims, conjunct);
        if (!runs.formulas.empty())
          claim = compound(Connective::Implies, {compound(Connective::And, runs.formulas, conjunct), claim}, conjunct);
        claim.binding = conjunct.binding;
        auto group = std::ranges::find(groups, runs.conditions, [](const auto& each) { return each.first; });
        if (group == groups.end()) group = groups.insert(group, {runs.conditions, {}});
        group->second.push_back(std::move(claim));
      }
    }
  }
  // A property that no run can refute is still listed.
  if (groups.empty()) groups.push_back({{}, {compound(Connective::And, {}, conjuncts.front())}});
  for (auto& [conditions, formulas] : groups) {
    Model::Check& check = model_.checks.emplace_back(Model::Check{Model::Check::Kind::Temporal});
    std::map<std::uint32_t, std::uint32_t> numbers;
    for (lts::Formula& formula : formulas) number_atoms(formula, numbers, check.terms);
    model_.properties.push_back({.kind = lts::Property::Kind::Temporal,
                                 .flaw = lts::Flaw::Liveness,
                                 .name = property.name,
                                 .origin = origin_of(property.span),
                                 .instances = static_cast<std::uint32_t>(check.terms.size()),
                                 .formulas = std::make_shared<const std::vector<lts::Formula>>(std::move(formulas)),
                                 .conditions = std::move(conditions),
                                 .is_conjunct = true});
  }
}

void TemporalProperties::number_atoms(lts::Formula& formula, std::map<std::uint32_t, std::uint32_t>& numbers,
                                      std::vector<Term>& terms) const {
  for (lts::Formula& operand : formula.operands) number_atoms(operand, numbers, terms);
  if (formula.kind != Connective::Atom) return;
  const auto [entry, is_new] = numbers.try_emplace(formula.atom, terms.size());
  if (is_new) terms.push_back(atoms_[formula.atom]);
  formula.atom = entry->second;
}

TemporalProperties::Disjunction TemporalProperties::runs_of(const Part& part, bool truth) {
  // As an atom, a constant would double the cases of a conjunction.
  if (level_of(*part.scoped.expr, part.scoped.env) == Level::Constant)
    return Disjunction(evaluator_.is_true(part.scoped) == truth ? 1 : 0);
  if (const std::optional<lts::Formula> formula = formula_of(part)) return {{{truth ? *formula : negation(*formula)}}};
  const Part whole{unfolded(evaluator_, part.scoped), part.binding};
  if (std::optional<Disjunction> runs = runs_of_action(whole, truth)) return *runs;
  const Op op = whole.scoped->op;
  if (op == Op::WeakFairness || op == Op::StrongFairness) return runs_of_fairness(whole, truth);
  if (op == Op::If && has_constant_set(whole.scoped))
    return runs_of({{&evaluator_.arm_of(*whole.scoped.expr, whole.scoped.env), whole.scoped.env}, part.binding}, truth);
  const std::vector<Part> parts = operands_of(whole);
  const auto both = [&](std::size_t a, bool first, std::size_t b, bool second) {
    return joined(true, std::array{std::pair(parts[a], first), std::pair(parts[b], second)});
  };
  const auto either = [](Disjunction first, const Disjunction& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  };
  std::vector<std::pair<Part, bool>> operands;
  operands.reserve(parts.size());
  for (const Part& each : parts) operands.emplace_back(each, truth != (op == Op::Implies && operands.empty()));
  switch (op) {
    case Op::Not: return runs_of(parts[0], !truth);
    case Op::And:
    case Op::Forall: return joined(truth, operands);
    case Op::Or:
    case Op::Exists:
    case Op::Implies: return joined(!truth, operands);
    case Op::Equivalent: return either(both(0, true, 1, truth), both(0, false, 1, !truth));
    case Op::If: return either(both(0, true, 1, truth), both(0, false, 2, truth));
    default: refuse_action(whole.scoped);
  }
}

TemporalProperties::Disjunction TemporalProperties::joined(bool is_conjunction,
                                                           std::span<const std::pair<Part, bool>> operands) {
  Disjunction result(is_conjunction ? 1 : 0);
  for (const auto& [part, truth] : operands) {
    const Disjunction own = runs_of(part, truth);
    if ((is_conjunction ? result.size() * own.size() : result.size() + own.size()) > most_disjuncts)
      throw InputError(part.scoped->span,
                       fmt::format("the fairness here has more than the limit of {} cases", most_disjuncts));
    if (!is_conjunction) {
      result.insert(result.end(), own.begin(), own.end());
      continue;
    }
    for (const Runs& earlier : std::exchange(result, {})) {
      for (const Runs& each : own) {
        Runs& both = result.emplace_back(earlier);
        std::ranges::copy(each.formulas, std::back_inserter(both.formulas));
        std::ranges::copy(each.conditions, std::back_inserter(both.conditions));
      }
    }
  }
  return result;
}

TemporalProperties::Disjunction TemporalProperties::runs_of_fairness(const Part& part, bool truth) {
  const bool is_weak = part.scoped->op == Op::WeakFairness;
  const std::uint32_t action = action_of(part.scoped[2], part.scoped[3], part.binding);
  if (truth) return {{{}, {{is_weak ? Condition::WeakFairness : Condition::StrongFairness, action}}}};
  const auto named = [](Connective kind, const lts::Formula& operand) {
    const std::string text = (kind == Connective::Always ? "[]" : "<>") + *operand.text;
    return lts::Formula{.kind = kind, .operands = {operand}, .text = std::make_shared<const std::string>(text)};
  };
  lts::Formula disabled = atom_of({part.scoped[3], part.binding});
  disabled.text = std::make_shared<const std::string>("ENABLED " + model_.action_names[action].name);
  disabled = negation(disabled);
  const lts::Formula excused = is_weak ? named(Connective::Always, named(Connective::Eventually, disabled))
                                       : named(Connective::Eventually, named(Connective::Always, disabled));
  return {{{negation(excused)}, {{Condition::FinitelyOften, action}}}};
}

/// Knows `[]<><<A>>_v` and `<>[][A]_v`.
std::optional<TemporalProperties::Disjunction> TemporalProperties::runs_of_action(const Part& part, bool truth) {
  const bool is_always = part.scoped->op == Op::Always;
  if (!is_always && part.scoped->op != Op::Eventually) return std::nullopt;
  const Scoped inner = unfolded(evaluator_, part.scoped[0]);
  // What no finite part of a run can change is the same under `[]` or `<>`.
  if (inner->op == Op::WeakFairness || inner->op == Op::StrongFairness) return runs_of({inner, part.binding}, truth);
  if (inner->op != Op::Always && inner->op != Op::Eventually) refuse_action(part.scoped);
  const Scoped step = unfolded(evaluator_, inner[0]);
  if (step->op == Op::Always || step->op == Op::Eventually) {
    if (std::optional<Disjunction> runs = runs_of_action({inner, part.binding}, truth)) return runs;
  }
  if (inner->op == part.scoped->op) refuse_action(part.scoped);
  if (step->op != (is_always ? Op::StepThatChanges : Op::StepOrStutter)) refuse_action(part.scoped);
  const std::uint32_t action = action_of(is_always ? step : step[2], std::nullopt, part.binding);
  return Disjunction{{{}, {{is_always == truth ? Condition::InfinitelyOften : Condition::FinitelyOften, action}}}};
}

std::uint32_t TemporalProperties::action_of(Scoped step, std::optional<Scoped> enabled, const std::string& binding) {
  ValueTable& values = evaluator_.constants().values();
  const auto [entry, is_new] = action_numbers_.try_emplace(term_of(step, values), model_.actions.size());
  if (!is_new) return entry->second;
  refuse_level_in_subscript(evaluator_.constants(), step);
  model_.actions.push_back({entry->first, enabled ? term_of(*enabled, values) : Term()});
  const Scoped action = step[0];
  // The negation of `[A]_v` is written nowhere.
  const bool is_derived = action->op == Op::Not && action->span.begin == step->span.begin;
  std::string name = is_derived ? "a step that is no " + step->span.quote() : action->span.quote();
  if (!binding.empty() && !action->free.empty()) name += " for " + binding;
  model_.action_names.push_back({action->op == Op::Call ? to_string(describe_call(evaluator_, action)) : name});
  return entry->second;
}

std::vector<Part> TemporalProperties::operands_of(const Part& part) {
  const Scoped scoped = part.scoped;
  if (scoped->op == Op::Forall || scoped->op == Op::Exists) {
    if (!has_constant_set(scoped))
      throw InputError(scoped[0]->span,
                       "a quantifier around a temporal formula needs a set that is the same in all states");
    return instances_of(evaluator_, part);
  }
  if (!is_connective(scoped->op))
    throw InputError(scoped->span, "a temporal formula cannot be a part of this kind of expression");
  std::vector<Part> parts;
  parts.reserve(scoped->operands.size());
  for (std::size_t i = 0; i < scoped->operands.size(); ++i) parts.push_back({scoped[i], part.binding});
  // A constant that decides the whole protects what follows from errors, so it takes its place.
  for (std::size_t i = 0; i < parts.size() && (scoped->op == Op::And || scoped->op == Op::Or); ++i) {
    if (level_of(*scoped[i].expr, scoped.env) == Level::Constant &&
        evaluator_.is_true(scoped[i]) == (scoped->op == Op::Or))
      return {parts[i]};
  }
  if (scoped->op == Op::Implies && has_constant_set(scoped) && !evaluator_.is_true(scoped[0])) parts[1] = parts[0];
  return parts;
}

lts::Formula TemporalProperties::atom_of(const Part& part) {
  const auto [entry, is_new] =
      atom_numbers_.try_emplace(term_of(part.scoped, evaluator_.constants().values()), atoms_.size());
  if (is_new) atoms_.push_back(entry->first);
  lts::Formula atom = compound(Connective::Atom, {}, part);
  atom.atom = entry->second;
  return atom;
}

std::optional<lts::Formula> TemporalProperties::formula_of(const Part& part) {
  const Level level = level_of(*part.scoped.expr, part.scoped.env);
  if (level < Level::Action) return atom_of(part);
  const Scoped scoped = unfolded(evaluator_, part.scoped);
  if (is_step(scoped) || scoped->op == Op::WeakFairness || scoped->op == Op::StrongFairness) return std::nullopt;
  if (level < Level::Temporal) return atom_of(part);
  if (level_of(*scoped.expr, scoped.env) < Level::Action) return atom_of({scoped, part.binding});
  if (scoped->op == Op::If && has_constant_set(scoped))
    return formula_of({{&evaluator_.arm_of(*scoped.expr, scoped.env), scoped.env}, part.binding});
  if (++depth_ > deepest_formula)
    throw InputError(scoped->span, fmt::format("this formula nests deeper than the limit of {}", deepest_formula));
  std::optional<lts::Formula> formula = formula_of_cases({scoped, part.binding});
  --depth_;
  return formula;
}

std::optional<lts::Formula> TemporalProperties::formula_of_cases(const Part& part) {
  if (part.scoped->op == Op::Refused) evaluator_.value(part.scoped);
  std::vector<lts::Formula> operands;
  for (const Part& each : operands_of(part)) {
    const std::optional<lts::Formula> operand = formula_of(each);
    if (!operand) return std::nullopt;
    operands.push_back(*operand);
  }
  const auto make = [&](Connective kind, std::vector<lts::Formula> parts) {
    return compound(kind, std::move(parts), part);
  };
  const auto either = [&](const lts::Formula& then, const lts::Formula& otherwise) {
    return make(Connective::And, {make(Connective::Implies, {operands[0], then}),
                                  make(Connective::Implies, {negation(operands[0]), otherwise})});
  };
  switch (part.scoped->op) {
    case Op::Not: return make(Connective::Not, operands);
    case Op::And:
    case Op::Forall: return make(Connective::And, operands);
    case Op::Or:
    case Op::Exists: return make(Connective::Or, operands);
    case Op::Implies: return make(Connective::Implies, operands);
    case Op::Equivalent: return either(operands[1], negation(operands[1]));
    case Op::If: return either(operands[1], operands[2]);
    case Op::Always: return make(Connective::Always, operands);
    case Op::Eventually: return make(Connective::Eventually, operands);
    default: {
      lts::Formula goal = make(Connective::Eventually, {operands[1]});
      goal.text = std::make_shared<const std::string>("<>(" + *operands[1].text + ")");
      return make(Connective::Always, {make(Connective::Implies, {operands[0], goal})});
    }
  }
}

}  // namespace weft::tla
