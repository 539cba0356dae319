#include "properties/replay.h"

#include <algorithm>
#include <utility>

namespace weft::properties {
namespace {

using explorer::Expansion;
using explorer::FlawDescription;
using explorer::State;
using explorer::States;

class Run {
 public:
  explicit Run(explorer::System& system) : properties_(system.properties()), model_(system.replayer()) {}

  /// Takes the first step whose successor `stored` stands for.
  bool step_to(const State& stored) {
    const Expansion next = options();
    for (std::size_t i = 0; i < next.successors.size(); ++i) {
      State successor = explorer::copy_of(next.successors[i]);
      model_->canonicalize(next.successors.slice(i, 1));
      if (!std::ranges::equal(next.successors[i], stored)) continue;
      trace_.push_back({model_->describe_step(state_, next.edges[i].step), model_->describe_state(successor)});
      state_ = std::move(successor);
      return true;
    }
    return false;
  }

  std::optional<FlawDescription> confirm(const Finding& finding) {
    switch (finding.kind) {
      case Finding::Kind::Property: return failing_property(explorer::PropertyId{finding.which});
      case Finding::Kind::FailingStep: return failing_step(false);
      case Finding::Kind::FailingGuard: return failing_step(true);
      case Finding::Kind::Deadlock: return deadlock();
      case Finding::Kind::Trap:
        return model_->describe_failure(explorer::PropertyId{finding.which}, finding.instance, state_);
    }
    return std::nullopt;
  }

  Trace take_trace() { return std::move(trace_); }

 private:
  Expansion options() { return state_.empty() ? model_->start() : model_->expand(States(state_)); }

  /// Renaming may have changed which instance fails, here and in failing_step().
  std::optional<FlawDescription> failing_property(explorer::PropertyId property) {
    const explorer::Evaluation evaluation = model_->evaluate(property, States(state_));
    std::vector<explorer::Hit> failures(evaluation.faults.begin(), evaluation.faults.end());
    if (properties_[static_cast<std::size_t>(property)].kind == explorer::Property::Kind::Invariant)
      failures.insert(failures.end(), evaluation.hits.begin(), evaluation.hits.end());
    if (failures.empty()) return std::nullopt;
    return model_->describe_failure(property, std::ranges::min(failures, {}, &explorer::Hit::instance).instance,
                                    state_);
  }

  std::optional<FlawDescription> failing_step(bool in_guard) {
    std::optional<explorer::StepId> first;
    for (const explorer::Fault& fault : options().faults) {
      if (fault.in_guard == in_guard || state_.empty())
        first = std::min(first.value_or(fault.edge.step), fault.edge.step);
    }
    if (!first) return std::nullopt;
    FlawDescription flaw = model_->describe_fault(state_, *first);
    explorer::StepDescription step = model_->describe_step(state_, *first);
    if (in_guard) {
      flaw.message += "\nin the guard of " + to_string(step);
    } else {
      trace_.push_back({std::move(step)});
    }
    return flaw;
  }

  std::optional<FlawDescription> deadlock() {
    const Expansion next = options();
    if (next.moved.front() != 0) return std::nullopt;
    return FlawDescription{.kind = explorer::Flaw::Deadlock,
                           .message = next.fired == 0 ? "no rule is enabled" : "no enabled rule changes the state"};
  }

  std::span<const explorer::Property> properties_;
  std::unique_ptr<explorer::Replayer> model_;
  State state_;  ///< empty before the initial step
  Trace trace_;
};

}  // namespace

std::optional<Violation> replay(explorer::System& system, std::span<const State> path, const Finding& finding) {
  Run run(system);
  if (!std::ranges::all_of(path, [&](const State& stored) { return run.step_to(stored); })) return std::nullopt;
  std::optional<FlawDescription> flaw = run.confirm(finding);
  if (!flaw) return std::nullopt;
  return Violation{std::move(*flaw), run.take_trace()};
}

}  // namespace weft::properties
