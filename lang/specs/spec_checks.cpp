#include "lang/specs/spec_checks.h"

#include <algorithm>
#include <stdexcept>

#include "lang/ir/packed.h"

namespace weft::specs {
namespace {

bool checks_steps(const ir::Model& model, const std::vector<bool>& checked) {
  for (std::size_t i = 0; i < model.properties.size(); ++i) {
    if (checked[i] && model.properties[i].flaw == ir::Flaw::Step) return model.specifications.steps != nullptr;
  }
  return false;
}

}  // namespace

std::vector<const ir::Model*> SpecChecks::submodels(const ir::Model& model, const std::vector<bool>& checked) {
  std::vector<const ir::Model*> used;
  if (checks_steps(model, checked)) used.push_back(model.specifications.steps);
  for (const auto& each : model.specifications.refinements) {
    if (checked[each.property]) used.insert(used.end(), {each.mapping, each.spec});
  }
  for (const auto& each : model.specifications.linearizables) {
    if (checked[each.property]) used.push_back(each.linearizations);
  }
  return used;
}

SpecChecks::SpecChecks(const Setup& setup, bool is_replayer)
    : model_(setup.model), layout_(setup.layout), keeps_rejections_(is_replayer) {
  const ir::Specifications& all = model_.specifications;
  if (checks_steps(model_, setup.checked))
    step_properties_.emplace(model_, SubStepper(setup.systems(all.steps), is_replayer));
  for (const auto& each : all.refinements) {
    if (setup.checked[each.property]) refinements_.emplace_back(model_, each, setup.systems, is_replayer);
  }
  for (const StateLayout::Set& set : layout_.sets())
    linearizations_.emplace_back(model_, set, SubStepper(setup.systems(set.of->linearizations), is_replayer));
}

lts::States SpecChecks::own_words(lts::States stored, std::vector<lts::Word>& buffer) const {
  if (layout_.sets().empty()) return stored;
  const std::size_t width = model_.width();
  buffer.resize(stored.size() * width);
  for (std::size_t i = 0; i < stored.size(); ++i) std::ranges::copy(stored[i].first(width), &buffer[i * width]);
  return {buffer.data(), stored.size(), width};
}

explorer::Expansion SpecChecks::judge(lts::States parents, explorer::Expansion next, std::vector<lts::Fault>& faults,
                                      std::span<const std::uint8_t> waived) {
  made_ = next.successors;
  faults_.clear();
  rejections_.clear();
  if (model_.specifications.events != nullptr) {
    edges_.clear();
    origins_.clear();
    stored_.resize(std::max(stored_.size(), made_.size() * layout_.width()));
    const lts::MutableStates stored(stored_.data(), made_.size(), layout_.width());
    for (std::size_t i = 0; i < made_.size(); ++i) {
      const lts::Edge edge = next.edges[i];
      if (!store(parents.empty() ? lts::StateView() : parents[edge.parent], i, edge, stored[edges_.size()])) continue;
      edges_.push_back(edge);
      origins_.push_back(i);
    }
    next.successors = stored.slice(0, edges_.size());
    next.edges = edges_;
  }

  const Steps steps{parents, next.successors, next.edges};
  const Reject reject_step = [&](std::size_t step, std::size_t property) {
    reject(steps.edges[step], property, as_made(step), steps.successors[step]);
  };
  if (step_properties_) step_properties_->check(steps, waived, reject_step);
  for (RefinementCheck& each : refinements_) {
    if (waived[each.property()] == 0) each.check(steps, reject_step);
  }
  faults.insert(faults.end(), faults_.begin(), faults_.end());
  next.faults = faults;
  return next;
}

lts::States SpecChecks::events_in(lts::StateView made) {
  const ir::Variable& queue = *model_.specifications.events;
  const ir::Field& size = queue.type->fields[0];
  const ir::Field& items = queue.type->fields[1];
  const ir::Type& event = *items.type->element;
  const ir::ConstAddress start = ir::ConstAddress{made.data()} + queue.offset;
  const std::size_t count = (start + size.offset).read(size.type->bits);
  events_.assign(count * event.words(), 0);
  for (std::size_t i = 0; i < count; ++i)
    copy(event, {&events_[i * event.words()]}, start + items.offset + items.type->element_offset(i));
  return {events_.data(), count, event.words()};
}

bool SpecChecks::store(lts::StateView parent, std::size_t made, lts::Edge edge, std::span<lts::Word> successor) {
  const auto sets = std::ranges::copy(made_[made], successor.begin()).out;
  if (parent.empty()) std::fill(sets, successor.end(), 0);
  if (!parent.empty()) std::ranges::copy(parent.subspan(model_.width()), sets);
  const lts::States events = events_in(made_[made]);
  if (events.empty() && !parent.empty()) return true;
  const ir::Variable& queue = *model_.specifications.events;
  zero(*queue.type, ir::Address{successor.data()} + queue.offset);
  std::vector<std::size_t> refuted;
  for (Linearizations& each : linearizations_) {
    const Linearizations::Outcome outcome = each.advance(successor, parent.empty(), events);
    if (outcome == Linearizations::Outcome::Fails) refuted.push_back(each.property());
    if (outcome != Linearizations::Outcome::DoesNotFit) continue;
    layout_.is_too_narrow() = true;
    return false;
  }
  for (const std::size_t property : refuted) reject(edge, property, made_[made], successor);
  return !std::ranges::equal(successor, parent);
}

void SpecChecks::reject(lts::Edge edge, std::size_t property, lts::StateView made, lts::StateView stored) {
  faults_.push_back({edge, false, model_.properties[property].flaw, static_cast<lts::PropertyId>(property)});
  if (keeps_rejections_) rejections_.push_back({faults_.back(), lts::copy_of(made), lts::copy_of(stored)});
}

const SpecChecks::Rejection& SpecChecks::rejection(const lts::Fault& fault) const {
  const auto found = std::ranges::find_if(rejections_, [&](const Rejection& each) {
    return each.fault.edge.step == fault.edge.step && each.fault.property == fault.property;
  });
  if (found == rejections_.end()) throw std::logic_error("a step that was wrong is not wrong again");
  return *found;
}

lts::FlawDescription SpecChecks::describe(lts::StateView from, const Rejection& rejection) {
  const auto property = static_cast<std::size_t>(rejection.fault.property.value_or(lts::PropertyId{}));
  for (RefinementCheck& each : refinements_) {
    if (each.property() == property) return each.describe(from, rejection.stored);
  }
  for (Linearizations& each : linearizations_) {
    if (each.property() == property) return each.describe(from, events_in(rejection.made));
  }
  if (!step_properties_) throw std::logic_error("a step refutes a property that is not checked");
  return step_properties_->describe(property, from, rejection.stored);
}

void SpecChecks::complete(lts::StateView state, lts::Datum& described) {
  std::erase_if(described.parts, [&](const lts::Datum& part) {
    return std::ranges::count(model_.specifications.hidden, part.label, &ir::Variable::name) > 0;
  });
  for (RefinementCheck& each : refinements_) described.parts.push_back(each.describe_image(state));
}

}  // namespace weft::specs
