#include "properties/safety/monitor.h"

#include <utility>

namespace weft::properties {

using explorer::copy_of;
using explorer::Hit;
using explorer::States;
using Kind = explorer::Property::Kind;

Monitor::Monitor(const Docket& docket, Labels& labels) : docket_(docket), labels_(labels), findings_(docket.size()) {
  for (const explorer::Property& property : docket.properties()) {
    const bool of_steps = property.kind == Kind::OfSteps || property.kind == Kind::Exercised;
    if (!of_steps) (property.kind == Kind::AtRest ? of_rest_ : of_states_).push_back(tally_.met.size());
    if (property.kind == Kind::Possible && docket[tally_.met.size()].open) possibilities_.push_back(tally_.met.size());
    tally_.met.emplace_back(property.instances);
  }
}

void Monitor::discovered(explorer::Stepper& stepper, States batch, explorer::StateId first, std::size_t depth) {
  labels_.admit(first, batch.size());
  for (const std::size_t property : of_states_) {
    const explorer::Property& declared = docket_.properties()[property];
    // A bound cuts runs even after it has failed somewhere.
    if (!docket_[property].open && declared.kind != Kind::Bound) continue;
    const explorer::Evaluation evaluation = stepper.evaluate(static_cast<explorer::PropertyId>(property), batch);
    for (const Hit hit : evaluation.faults) {
      refuted(property, hit, batch, depth, true);
      if (declared.kind == Kind::Bound) excuse(first + hit.state);
    }
    for (const Hit hit : evaluation.hits) {
      if (declared.kind == Kind::Invariant) {
        refuted(property, hit, batch, depth, false);
        continue;
      }
      tally_.met[property][hit.instance] = true;
      if (declared.needs_graph()) labels_.set(first + hit.state, labels_.bit(property, hit.instance));
      if (declared.kind == Kind::Bound) excuse(first + hit.state);
    }
  }
}

/// Beyond a bound, anything may be possible.
void Monitor::excuse(explorer::StateId state) {
  for (const std::size_t property : possibilities_) {
    for (std::uint32_t instance = 0; instance < docket_.properties()[property].instances; ++instance)
      labels_.set(state, labels_.bit(property, instance));
  }
}

void Monitor::expanded(explorer::Stepper& stepper, States parents, const explorer::Expansion& expansion,
                       std::size_t depth) {
  for (const explorer::Fault& fault : expansion.faults) {
    Finding finding{
        .kind = Finding::Kind::FailingStep, .subject = docket_.subject_of(fault), .depth = depth, .fault = fault};
    if (!parents.empty()) finding.state = copy_of(parents[fault.edge.parent]);
    if (!parents.empty() && fault.in_guard)
      finding.kind = fault.property ? Finding::Kind::Race : Finding::Kind::FailingGuard;
    report(std::move(finding));
  }
  if (expansion.dropped > 0) tally_.dropped = true;
  if (!tally_.taken.empty() && !parents.empty()) {
    for (const explorer::Edge edge : expansion.edges) ++tally_.taken[static_cast<std::size_t>(edge.step)];
    for (const explorer::Fault& fault : expansion.faults)
      tally_.taken[static_cast<std::size_t>(fault.edge.step)] += fault.property || fault.in_guard ? 0 : 1;
  }
  for (std::size_t i = 0; i < parents.size(); ++i) {
    if ((expansion.moved[i] & explorer::Moves) == 0) check_rest(stepper, parents[i], expansion.moved[i], depth);
  }
}

void Monitor::check_rest(explorer::Stepper& stepper, explorer::StateView state, std::uint8_t motion,
                         std::size_t depth) {
  if (motion == explorer::Still && docket_[docket_.deadlock()].open) {
    report({.kind = Finding::Kind::Deadlock, .subject = docket_.deadlock(), .depth = depth, .state = copy_of(state)});
  }
  for (const std::size_t property : of_rest_) {
    if (!docket_[property].open) continue;
    const explorer::Evaluation evaluation =
        stepper.evaluate(static_cast<explorer::PropertyId>(property), States(state));
    tally_.met[property].assign(tally_.met[property].size(), true);
    for (const Hit hit : evaluation.faults) refuted(property, hit, States(state), depth, true);
    for (const Hit hit : evaluation.hits) refuted(property, hit, States(state), depth, false);
  }
}

void Monitor::refuted(std::size_t property, Hit hit, States batch, std::size_t depth, bool has_no_value) {
  Finding finding{.subject = property,
                  .depth = depth,
                  .instance = hit.instance,
                  .state = copy_of(batch[hit.state]),
                  .has_no_value = has_no_value};
  if (docket_.properties()[property].kind == Kind::AtRest) finding.kind = Finding::Kind::Final;
  if (docket_[property].flaw == explorer::Flaw::Deadlock) finding.kind = Finding::Kind::Deadlock;
  report(std::move(finding));
}

void Monitor::report(Finding finding) {
  if (!docket_[finding.subject].open) return;
  has_findings_ = true;
  std::optional<Finding>& first = findings_[finding.subject];
  if (!first && listener_) listener_(finding);
  keep_first(first, std::move(finding));
}

void Monitor::hand_over(Docket& docket) {
  if (!std::exchange(has_findings_, false)) return;
  for (std::size_t subject = 0; subject < findings_.size(); ++subject) {
    if (auto finding = std::exchange(findings_[subject], {})) keep_first(docket[subject].finding, std::move(*finding));
  }
}

}  // namespace weft::properties
