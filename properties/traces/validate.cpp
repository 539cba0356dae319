#include "properties/traces/validate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "properties/liveness/acceptance.h"
#include "properties/liveness/fairness.h"
#include "properties/traces/minimize_switches.h"

namespace weft::properties {
namespace {

using explorer::Expansion;
using lts::FlawDescription;
using lts::PropertyId;
using lts::State;
using lts::States;
using Kind = lts::Property::Kind;

Trace trace_from(const Tracing& tracing, PackedRun run) {
  if (const TraceSource& source = tracing.context.environment.traces; source.system) return {std::move(run), source};
  const std::shared_ptr<explorer::System> borrowed(std::shared_ptr<void>(), &tracing.context.system);
  return Trace(Trace(std::move(run), {borrowed, tracing.poll}).steps());
}

class Run {
 public:
  explicit Run(const Tracing& tracing)
      : tracing_(tracing),
        properties_(tracing.context.system.properties()),
        model_(tracing.context.system.replayer()) {}

  std::optional<FlawDescription> flaw_in_stored_state(const Candidate& candidate) {
    state_ = candidate.state;
    return confirm(candidate);
  }

  /// Returns real steps through the states that those of `stored` stand for. It takes none of them.
  std::optional<Path> find_path(std::span<const State> stored, const Candidate& candidate) {
    Path path;
    for (const State& each : stored) {
      const std::optional<Move> move = move_to(each);
      if (!move) return std::nullopt;
      state_ = path.emplace_back(*move).to;
    }
    const auto fault = candidate.kind == Candidate::Kind::FailingStep ? fault_like(candidate.fault) : std::nullopt;
    minimize_switches(*model_, path, fault ? std::optional(fault->edge.step) : std::nullopt, tracing_.poll);
    state_.clear();
    return path;
  }

  std::optional<Violation> prove(const Path& path, const Candidate& candidate) {
    for (const Move& move : path) {
      if (!is_possible(move)) return std::nullopt;
      take(move);
    }
    std::optional<FlawDescription> flaw = confirm(candidate);
    if (!flaw) return std::nullopt;
    Violation violation{std::move(*flaw), trace_from(tracing_, std::move(taken_))};
    if (candidate.kind == Candidate::Kind::FairCycle) violation.loop = candidate.lasso.loop;
    return violation;
  }

 private:
  /// Returns the first step, or the given one, whose successor `stored` stands for.
  std::optional<Move> move_to(const State& stored, std::optional<lts::StepId> step = {}) {
    const Expansion next = options();
    for (std::size_t i = 0; i < next.successors.size(); ++i) {
      if (next.edges[i].step != step.value_or(next.edges[i].step)) continue;
      State successor = lts::copy_of(next.successors[i]);
      model_->canonicalize(next.successors.slice(i, 1));
      if (std::ranges::equal(next.successors[i], stored)) return Move{next.edges[i].step, std::move(successor)};
    }
    return std::nullopt;
  }

  bool is_possible(const Move& move) {
    const Expansion next = options();
    for (std::size_t i = 0; i < next.successors.size(); ++i) {
      if (next.edges[i].step == move.step && std::ranges::equal(next.successors[i], move.to)) return true;
    }
    return false;
  }

  void take(const Move& move) {
    taken_.add(move.step, move.to);
    state_ = move.to;
  }

  std::optional<FlawDescription> confirm(const Candidate& candidate) {
    const auto property = static_cast<PropertyId>(candidate.entry);
    switch (candidate.kind) {
      case Candidate::Kind::Race:
      case Candidate::Kind::FailingStep:
      case Candidate::Kind::FailingGuard: return failing_step(candidate);
      case Candidate::Kind::Unreached:
      case Candidate::Kind::Trap: return model_->describe_failure(property, candidate.instance, state_);
      case Candidate::Kind::FairCycle: return fair_cycle(candidate);
      case Candidate::Kind::Invariant: return failing_property(property);
      default: break;
    }
    std::optional<FlawDescription> flaw =
        candidate.entry < properties_.size() ? failing_property(property) : deadlock();
    if (flaw) tell_who_waits(*flaw);
    return flaw;
  }

  Expansion options() {
    tracing_.poll();
    return state_.empty() ? model_->start() : model_->expand(States(state_));
  }
  bool at_rest() { return (options().moved.front() & explorer::Moves) == 0; }

  /// Renaming may have changed which instance fails, here and in failing_step().
  std::optional<FlawDescription> failing_property(PropertyId property) {
    const Kind kind = properties_[static_cast<std::size_t>(property)].kind;
    if (kind == Kind::AtRest && !at_rest()) return std::nullopt;
    const explorer::Evaluation evaluation = model_->evaluate(property, States(state_));
    std::vector<explorer::Hit> failures(evaluation.faults.begin(), evaluation.faults.end());
    if (kind <= Kind::AtRest) failures.insert(failures.end(), evaluation.hits.begin(), evaluation.hits.end());
    if (failures.empty()) return std::nullopt;
    return model_->describe_failure(property, std::ranges::min(failures, {}, &explorer::Hit::instance).instance,
                                    state_);
  }

  std::optional<lts::Fault> fault_like(const lts::Fault& found) {
    // Under another order of a loop, the same step may meet another failure first.
    const auto rank = [&](const lts::Fault& fault) { return std::pair(fault.flaw != found.flaw, fault.edge.step); };
    std::optional<lts::Fault> first;
    for (const lts::Fault& fault : options().faults) {
      if (fault.in_guard == found.in_guard && fault.property == found.property &&
          (!first || rank(fault) < rank(*first)))
        first = fault;
    }
    return first;
  }

  std::optional<FlawDescription> failing_step(const Candidate& candidate) {
    const lts::Fault& found = candidate.fault;
    const std::optional<lts::Fault> first = candidate.is_real ? found : fault_like(found);
    if (!first) return std::nullopt;
    auto [step, flaw] = model_->describe_fault(state_, *first);
    if (!found.in_guard || state_.empty()) {
      taken_.failed = std::move(step);
    } else if (!found.property) {
      flaw.message += "\nin the guard of " + with_actor(step);
    }
    return flaw;
  }

  std::optional<FlawDescription> deadlock() {
    const Expansion next = options();
    if (next.moved.front() != explorer::Still) return std::nullopt;
    return FlawDescription{.kind = lts::Flaw::Deadlock,
                           .message = next.fired == 0 ? "no rule is enabled" : "no enabled rule changes the state"};
  }

  void tell_who_waits(FlawDescription& flaw) {
    constexpr std::size_t most = 24;
    const std::vector<std::string> lines = model_->describe_waiting(state_);
    for (std::size_t i = 0; i < std::min(lines.size(), most); ++i) flaw.message += "\n" + lines[i];
    if (lines.size() > most) flaw.message += fmt::format("\nand {} more", lines.size() - most);
  }

  bool meets(const Acceptance& acceptance, std::uint32_t instance) {
    const auto hits = model_->evaluate(static_cast<PropertyId>(acceptance.property), States(state_)).hits;
    return std::ranges::count(hits, instance, &explorer::Hit::instance) > 0;
  }

  LoopState turn() {
    const Expansion next = options();
    std::vector<lts::Edge> edges;
    for (std::size_t i = 0; i < next.edges.size(); ++i) {
      if (!model_->changes_only_ghosts(state_, next.successors[i])) edges.push_back(next.edges[i]);
    }
    for (const lts::Fault& fault : next.faults) {
      if (!fault.property) edges.push_back(fault.edge);
    }
    LoopState result;
    for (const lts::Edge edge : edges) {
      if (const auto owed = model_->obligation(state_, edge.step); owed.is_owed())
        result.enabled.push_back({owed, edge.step});
    }
    return result;
  }

  /// Runs the lasso, and checks that it refutes the acceptance condition and is fair.
  std::optional<FlawDescription> fair_cycle(const Candidate& candidate) {
    const Lasso& lasso = candidate.lasso;
    const Acceptance acceptance{properties_[candidate.entry].kind, candidate.entry, candidate.instance};
    std::vector<LoopState> turns;
    bool waits = false;
    bool misses_goal = false;
    std::size_t since = 0;
    for (std::size_t i = 0; i < lasso.states.size(); ++i) {
      if (i > lasso.loop && !model_->changes_only_ghosts(state_, lasso.states[i]))
        turns.back().taken = model_->obligation(state_, lasso.steps[i - 1]);
      const auto move = move_to(lasso.states[i], i == 0 ? std::nullopt : std::optional(lasso.steps[i - 1]));
      if (!move) return std::nullopt;
      take(*move);
      const bool has_goal = meets(acceptance, acceptance.goal());
      since = waits ? since : i;
      waits = acceptance.waits(waits, i == 0, meets(acceptance, acceptance.premise()), has_goal);
      if (i < lasso.loop) continue;
      if (!waits) return std::nullopt;
      misses_goal = misses_goal || !has_goal;
      turns.push_back(turn());
    }
    const std::vector<IgnoredStep> ignored = ignored_steps(turns);
    const bool fair = std::ranges::all_of(ignored, [](const IgnoredStep& each) { return each.excuse.has_value(); });
    if (!fair || !misses_goal || state_ != lasso.states[lasso.loop] || (turns.size() == 1 && !at_rest()))
      return std::nullopt;

    FlawDescription flaw =
        model_->describe_failure(static_cast<PropertyId>(acceptance.property), acceptance.premise(), state_);
    if (acceptance.kind == Kind::LeadsTo) flaw.message = fmt::format("from step {} on, {}", since, flaw.message);
    if (turns.size() == 1) {
      flaw.message += "\nthe run may rest here for ever, since no step is owed";
      tell_who_waits(flaw);
    } else {
      flaw.message += why_fair(lasso, turns, ignored);
    }
    return flaw;
  }

  std::string why_fair(const Lasso& lasso, std::span<const LoopState> turns, std::span<const IgnoredStep> ignored) {
    std::vector<std::string> movers;
    for (std::size_t i = 0; i + 1 < turns.size(); ++i) {
      if (turns[i].taken.strength == Strength::None) continue;
      const std::string who = model_->describe_obligation(lasso.states[lasso.loop + i], lasso.steps[lasso.loop + i]);
      if (std::ranges::count(movers, who) == 0) movers.push_back(who);
    }
    std::string text = movers.empty()
                           ? "\nthe loop is fair, though it takes only steps that are not owed"
                           : fmt::format("\nthe loop is fair: it gives turns to {}", fmt::join(movers, ", "));
    for (const IgnoredStep& constraint : ignored) {
      text += fmt::format("\n{} gets none, and is owed none: it cannot move after step {}",
                          model_->describe_obligation(lasso.states[lasso.loop + constraint.turn], constraint.step.step),
                          lasso.loop + constraint.excuse.value_or(0));
    }
    return text;
  }

  const Tracing& tracing_;
  std::span<const lts::Property> properties_;
  std::unique_ptr<explorer::Replayer> model_;
  State state_;  ///< empty before the initial step
  PackedRun taken_;
};

}  // namespace

std::optional<Violation> validate(const Tracing& tracing, std::span<const State> path, const Candidate& candidate) {
  Run run(tracing);
  const std::optional<Path> real = run.find_path(path, candidate);
  return real ? run.prove(*real, candidate) : std::nullopt;
}

std::optional<Violation> validate(const Tracing& tracing, const Path& path, const Candidate& candidate) {
  return Run(tracing).prove(path, candidate);
}

Violation as_witnessed(std::optional<Violation> replayed) {
  if (!replayed) throw std::logic_error("a run that failed does not replay");
  replayed->shortest = false;
  return std::move(*replayed);
}

Violation without_trace(const CheckContext& context, const Candidate& candidate, explorer::Limit limit) {
  Violation violation = context.table.without_trace(candidate);
  if (violation.missing) violation.missing->limit = limit;
  if (candidate.kind == Candidate::Kind::FairCycle) return violation;
  // If memory does not even allow this, the property's name will do.
  explorer::until_limit(
      [&] { violation.flaw = Run({context}).flaw_in_stored_state(candidate).value_or(violation.flaw); });
  return violation;
}

Trace trace_of(const Tracing& tracing, const Path& path, std::optional<lts::StepDescription> failed) {
  PackedRun run{.failed = std::move(failed)};
  for (const Move& move : path) run.add(move.step, move.to);
  return trace_from(tracing, std::move(run));
}

}  // namespace weft::properties
