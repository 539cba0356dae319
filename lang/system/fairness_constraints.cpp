#include "lang/system/fairness_constraints.h"

#include <algorithm>
#include <iterator>

#include "lang/ir/packed.h"
#include "lang/system/changes.h"

namespace weft::lang {

std::uint32_t ConstraintNumbers::number(const Key& key, const FairnessConstraint& constraint) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = numbers_.try_emplace(key, numbers_.size());
  if (is_new) constraints_.push_back(constraint);
  return entry->second;
}

const FairnessConstraint& ConstraintNumbers::operator[](std::uint32_t id) {
  const std::scoped_lock lock(mutex_);
  return constraints_[id];
}

bool FairnessConstraints::go_by_messages(const ir::Model& model) {
  const auto is_slot = [](const ir::Binder& binder) {
    const auto* parameter = std::get_if<ir::Loop>(&binder);
    return parameter != nullptr && std::holds_alternative<ir::Slots>(parameter->domain);
  };
  return std::ranges::any_of(model.rules,
                             [&](const ir::Rule& rule) { return std::ranges::any_of(rule.binders, is_slot); });
}

explorer::Obligation FairnessConstraints::of(lts::StateView from, lts::StepId step,
                                             interpreter::Interpreter& interpreter, ir::Firings& effects) {
  auto known = steps_.find(step);
  if (known == steps_.end())
    known = steps_.emplace(step, look_up(static_cast<std::uint32_t>(step), interpreter, effects)).first;
  auto& [obligation, constraint, offset] = known->second;
  if (constraint.message_type == nullptr) return obligation;
  copy(*constraint.message_type, {constraint.message.data()}, ir::ConstAddress{from.data()} + offset);
  return {obligation.strength, number(constraint)};
}

FairnessConstraints::OfStep FairnessConstraints::look_up(std::uint32_t step, interpreter::Interpreter& interpreter,
                                                         ir::Firings& effects) {
  using Strength = explorer::Obligation::Strength;
  const ir::Rule& rule = ir::rule_of(model_.rules, step);
  const ir::Fairness& fairness = rule.fairness;
  if (!fairness.owed() && !fairness.group) return {};

  OfStep found{.constraint = {.family = fairness.group ? (2 * *fairness.group) + 1 : 2 * ir::Word{rule.first_step}}};
  FairnessConstraint& constraint = found.constraint;
  std::uint32_t instances_within = rule.instances;
  std::size_t parameters = 0;
  for (const ir::Binder& binder : rule.binders) {
    const auto* parameter = std::get_if<ir::Loop>(&binder);
    if (parameter == nullptr || (fairness.group && parameters++ >= fairness.parameters)) continue;
    const auto trips = static_cast<std::uint32_t>(parameter->trips().value_or(1));
    instances_within /= trips;
    if (const auto* slots = std::get_if<ir::Slots>(&parameter->domain)) {
      constraint.message_type = slots->multiset.type->slot_value().type;
      constraint.message.resize(std::max<std::size_t>(constraint.message_type->words(), 1));
      found.message_offset = interpreter.slot_offset(rule, step - rule.first_step, *parameter, effects);
    } else if (std::ranges::count(fairness.ghosts, parameter->variable) == 0) {
      constraint.arguments.push_back({parameter->variable->type, (step - rule.first_step) / instances_within % trips});
    }
  }
  found.obligation.strength = fairness.strength == ir::Fairness::Strength::Strong ? Strength::Strong : Strength::Weak;
  if (!fairness.owed()) found.obligation.strength = Strength::Voluntary;
  if (constraint.message_type == nullptr) found.obligation.id = number(constraint);
  return found;
}

std::uint32_t FairnessConstraints::number(const FairnessConstraint& constraint) {
  key_ = {constraint.family, constraint.arguments.size()};
  for (const auto& argument : constraint.arguments) key_.push_back(argument.position);
  // Ghost fields tell no messages apart.
  if (constraint.message_type != nullptr)
    std::ranges::copy(without_ghosts(*constraint.message_type, {constraint.message.data()}), std::back_inserter(key_));
  const auto known = known_numbers_.find(key_);
  return known != known_numbers_.end() ? known->second : known_numbers_[key_] = numbers_.number(key_, constraint);
}

const FairnessConstraint& FairnessConstraints::operator[](std::uint32_t id) {
  if (id >= known_constraints_.size()) known_constraints_.resize(id + 1);
  if (known_constraints_[id] == nullptr) known_constraints_[id] = &numbers_[id];
  return *known_constraints_[id];
}

}  // namespace weft::lang
