#include "properties/safety/monitor.h"

#include <utility>

namespace weft::properties {

using explorer::Hit;
using lts::copy_of;
using lts::States;
using Kind = lts::Property::Kind;

Monitor::Monitor(const CheckContext& context, const std::vector<bool>& open, Labels& labels)
    : table_(context.table),
      capabilities_(context.capabilities),
      is_numbered_(context.numbering().is_used()),
      open_(open),
      labels_(labels) {
  for (const lts::Property& property : table_.properties()) {
    const bool of_steps = property.kind == Kind::OfSteps || property.kind == Kind::Exercised;
    if (!of_steps) (property.kind == Kind::AtRest ? of_rest_ : of_states_).push_back(coverage_.met.size());
    if (property.kind == Kind::Possible && open[coverage_.met.size()]) possibilities_.push_back(coverage_.met.size());
    coverage_.met.emplace_back(property.instances);
  }
}

void Monitor::discovered(explorer::Stepper& stepper, States batch, lts::StateId first, std::size_t depth) {
  labels_.admit(first, batch.size());
  for (const std::size_t property : of_states_) {
    const lts::Property& declared = table_.properties()[property];
    // A bound truncates runs even after it has failed somewhere.
    if (!open_[property] && declared.kind != Kind::Bound) continue;
    const explorer::Evaluation evaluation = stepper.evaluate(static_cast<lts::PropertyId>(property), batch);
    for (const Hit hit : evaluation.faults) {
      refuted(property, hit, batch, depth, true);
      if (declared.kind == Kind::Bound) label_as_possible(first + hit.state);
    }
    for (const Hit hit : evaluation.hits) {
      if (declared.kind == Kind::Invariant) {
        refuted(property, hit, batch, depth, false);
        continue;
      }
      coverage_.met[property][hit.instance] = true;
      if (declared.needs_graph()) labels_.set(first + hit.state, labels_.bit(property, hit.instance));
      if (declared.kind == Kind::Bound) label_as_possible(first + hit.state);
    }
  }
}

/// Beyond a bound, anything may be possible.
void Monitor::label_as_possible(lts::StateId state) {
  for (const std::size_t property : possibilities_) {
    for (std::uint32_t instance = 0; instance < table_.properties()[property].instances; ++instance)
      labels_.set(state, labels_.bit(property, instance));
  }
}

void Monitor::expanded(explorer::Stepper& stepper, States parents, const explorer::Expansion& expansion,
                       std::size_t depth) {
  for (const lts::Fault& fault : expansion.faults) {
    Candidate candidate{
        .kind = Candidate::Kind::FailingStep, .entry = table_.entry_of(fault), .depth = depth, .fault = fault};
    if (!parents.empty()) candidate.state = copy_of(parents[fault.edge.parent]);
    if (!parents.empty() && fault.in_guard)
      candidate.kind = fault.property ? Candidate::Kind::Race : Candidate::Kind::FailingGuard;
    report(std::move(candidate));
  }
  if (expansion.dropped > 0) coverage_.dropped = true;
  if (!coverage_.taken.empty() && !parents.empty()) {
    for (const lts::Edge edge : expansion.edges) ++coverage_.taken[static_cast<std::size_t>(edge.step)];
    for (const lts::Fault& fault : expansion.faults)
      coverage_.taken[static_cast<std::size_t>(fault.edge.step)] += fault.property || fault.in_guard ? 0 : 1;
  }
  for (std::size_t i = 0; i < parents.size(); ++i) {
    if ((expansion.moved[i] & explorer::Moves) == 0) check_rest(stepper, parents[i], expansion.moved[i], depth);
  }
}

void Monitor::check_rest(explorer::Stepper& stepper, lts::StateView state, std::uint8_t motion, std::size_t depth) {
  if (motion == explorer::Still && open_[table_.deadlock()]) {
    report({.kind = Candidate::Kind::Deadlock, .entry = table_.deadlock(), .depth = depth, .state = copy_of(state)});
  }
  for (const std::size_t property : of_rest_) {
    if (!open_[property]) continue;
    const explorer::Evaluation evaluation = stepper.evaluate(static_cast<lts::PropertyId>(property), States(state));
    coverage_.met[property].assign(coverage_.met[property].size(), true);
    for (const Hit hit : evaluation.faults) refuted(property, hit, States(state), depth, true);
    for (const Hit hit : evaluation.hits) refuted(property, hit, States(state), depth, false);
  }
}

void Monitor::refuted(std::size_t property, Hit hit, States batch, std::size_t depth, bool has_no_value) {
  Candidate candidate{.entry = property,
                      .depth = depth,
                      .instance = hit.instance,
                      .state = copy_of(batch[hit.state]),
                      .has_no_value = has_no_value};
  if (table_.properties()[property].kind == Kind::AtRest) candidate.kind = Candidate::Kind::Final;
  if (table_[property].flaw == lts::Flaw::Deadlock) candidate.kind = Candidate::Kind::Deadlock;
  report(std::move(candidate));
}

void Monitor::report(Candidate candidate) {
  if (!open_[candidate.entry]) return;
  // Every state now seems to be a deadlock, and to order them all would take long.
  if (is_numbered_ && capabilities_.speculation.is_refuted()) return;
  if (listener_ && !candidates_.contains(candidate.entry)) listener_(candidate);
  keep_first(candidates_, std::move(candidate), capabilities_.numbering);
}

}  // namespace weft::properties
