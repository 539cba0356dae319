#include "lang/system/obligations.h"

#include <algorithm>
#include <iterator>

#include "lang/system/changes.h"

namespace weft::lang {
namespace {

enum Tag : std::uint8_t { OfStep, OfGroup, OfMessage };

}  // namespace

explorer::Obligation Obligations::of(lts::StateView from, lts::StepId step, const ir::Model& model,
                                     interpreter::Interpreter& interpreter, ir::Firings& effects) {
  const auto index = static_cast<std::uint32_t>(step);
  if (index >= constraints_.size()) constraints_.resize(index + 1);
  Constraint& constraint = constraints_[index];
  if (!constraint.known) constraint = look_up(index, model, interpreter, effects);
  if (constraint.message == nullptr) return constraint.obligation;
  key_ = {OfMessage, constraint.obligation.id};
  const ir::ConstAddress message = ir::ConstAddress{from.data()} + constraint.offset;
  if (constraint.has_ghosts) {
    std::ranges::copy(without_ghosts(*constraint.message, message), std::back_inserter(key_));
  } else {
    key_.resize(2 + constraint.message->words());
    copy(*constraint.message, {key_.data() + 2}, message);
  }
  return {constraint.obligation.strength, number()};
}

Obligations::Constraint Obligations::look_up(std::uint32_t step, const ir::Model& model,
                                             interpreter::Interpreter& interpreter, ir::Firings& effects) {
  using Strength = explorer::Obligation::Strength;
  const ir::Rule& rule = ir::rule_of(model.rules, step);
  const ir::Fairness& fairness = rule.fairness;
  Constraint constraint{.known = true};
  if (!fairness.owed() && !fairness.group) return constraint;

  key_ = {fairness.group ? OfGroup : OfStep, fairness.group.value_or(step)};
  std::uint32_t instances_within = rule.instances;
  std::size_t parameters = 0;
  for (const ir::Binder& binder : rule.binders) {
    const auto* parameter = std::get_if<ir::Loop>(&binder);
    if (parameter == nullptr || !fairness.group || parameters++ >= fairness.parameters) continue;
    const auto trips = static_cast<std::uint32_t>(parameter->trips().value_or(1));
    instances_within /= trips;
    if (const auto* slots = std::get_if<ir::Slots>(&parameter->domain)) {
      constraint.message = slots->multiset.type->slot_value().type;
      constraint.has_ghosts = has_ghosts(*constraint.message);
      constraint.offset = interpreter.slot_offset(rule, step - rule.first_step, *parameter, effects);
    } else if (std::ranges::count(fairness.ghosts, parameter->variable) == 0) {
      key_.push_back((step - rule.first_step) / instances_within % trips);
    }
  }
  constraint.obligation = {fairness.strength == ir::Fairness::Strength::Strong ? Strength::Strong : Strength::Weak,
                           number()};
  if (!fairness.owed()) constraint.obligation.strength = Strength::Voluntary;
  return constraint;
}

std::uint32_t Obligations::number() {
  const auto found = numbers_.find(key_);
  return found != numbers_.end() ? found->second : numbers_.emplace(key_, numbers_.size()).first->second;
}

}  // namespace weft::lang
