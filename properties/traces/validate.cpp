#include "properties/traces/validate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "properties/liveness/conditions.h"
#include "properties/liveness/fairness.h"
#include "properties/traces/conditions_on_loop.h"
#include "properties/traces/formula_on_run.h"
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

  /// The initial states may be millions, so they are not made again if find_path() `has_found` this path.
  std::optional<Violation> prove(const Path& path, const Candidate& candidate, bool has_found = false) {
    for (const Move& move : path) {
      if (!(has_found && state_.empty()) && !real_move(move.to, move.step)) return std::nullopt;
      take(move);
    }
    std::optional<FlawDescription> flaw = confirm(candidate);
    if (!flaw) return std::nullopt;
    Violation violation{std::move(*flaw), trace_from(tracing_, std::move(taken_))};
    if (candidate.kind == Candidate::Kind::FairCycle) violation.loop = candidate.lasso.loop;
    return violation;
  }

 private:
  /// Returns the first step whose successor `stored` stands for.
  std::optional<Move> move_to(const State& stored) {
    const Expansion next = options();
    constexpr std::size_t batch_size = 64;
    for (std::size_t first = 0; first < next.successors.size(); first += batch_size) {
      const States real = next.successors.slice(first, batch_size);
      State words = lts::copy_of(real.words());
      const lts::MutableStates forms(words.data(), real.size(), real.width());
      model_->canonicalize(forms);
      for (std::size_t i = 0; i < forms.size(); ++i) {
        if (std::ranges::equal(forms[i], stored)) return Move{next.edges[first + i].step, lts::copy_of(real[i])};
      }
    }
    return std::nullopt;
  }

  /// Returns the first step, or the given one, that leads to this very state.
  std::optional<Move> real_move(const State& to, std::optional<lts::StepId> step) {
    const Expansion next = options();
    for (std::size_t i = 0; i < next.successors.size(); ++i) {
      const lts::StepId own = next.edges[i].step;
      if (own == step.value_or(own) && std::ranges::equal(next.successors[i], to)) return Move{own, to};
    }
    return std::nullopt;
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
    if (flaw.kind == lts::Flaw::Assumption) return flaw;  // it is about no run
    if (!found.in_guard || state_.empty()) {
      const State shown = model_->faulty_successor(state_, *first);
      if (shown.empty()) taken_.failed = std::move(step);
      if (!shown.empty()) take({first->edge.step, shown});
    } else if (!found.property) {
      flaw.message += "\nin the guard of " + with_actor(step);
    }
    return flaw;
  }

  std::optional<FlawDescription> deadlock() {
    const Expansion next = options();
    if (next.moved.front() != explorer::Still) return std::nullopt;
    const std::string_view noun = model_->describe_state(state_).is_tla ? "action" : "rule";
    return FlawDescription{.kind = lts::Flaw::Deadlock,
                           .message = next.fired == 0 ? fmt::format("no {} is enabled", noun)
                                                      : fmt::format("no enabled {} changes the state", noun)};
  }

  void tell_who_waits(FlawDescription& flaw) {
    constexpr std::size_t most = 24;
    const std::vector<std::string> lines = model_->describe_waiting(state_);
    for (std::size_t i = 0; i < std::min(lines.size(), most); ++i) flaw.message += "\n" + lines[i];
    if (lines.size() > most) flaw.message += fmt::format("\nand {} more", lines.size() - most);
  }

  std::vector<bool> atoms_of(std::size_t property) {
    std::vector<bool> values(properties_[property].instances);
    for (const explorer::Hit hit : model_->evaluate(static_cast<PropertyId>(property), States(state_)).hits)
      values[hit.instance] = true;
    return values;
  }

  LoopState turn() {
    const Expansion next = options();
    LoopState result;
    const auto add = [&](lts::StepId step, lts::StateView to) {
      for (const explorer::Obligation owed : model_->obligations(state_, step, to)) {
        if (owed.is_owed()) result.enabled.push_back({owed, step});
      }
    };
    for (std::size_t i = 0; i < next.edges.size(); ++i) add(next.edges[i].step, next.successors[i]);
    for (const lts::Fault& fault : next.faults) {
      if (!fault.property) add(fault.edge.step, {});
    }
    return result;
  }

  /// Runs the lasso, and checks that it refutes one of the property's formulas and is fair.
  std::optional<FlawDescription> fair_cycle(const Candidate& candidate) {
    const Lasso& lasso = candidate.lasso;
    explorer::ActionJudge* const judge = model_->action_judge();
    // Obligations count from here on.
    const std::size_t loop = judge == nullptr ? lasso.loop.value_or(lasso.states.size()) : lasso.states.size();
    std::vector<LoopState> turns;
    RunOfAtoms run{.loop = lasso.loop};
    for (std::size_t i = 0; i < lasso.states.size(); ++i) {
      const std::optional<Move> move =
          real_move(lasso.states[i], i == 0 ? std::nullopt : std::optional(lasso.steps[i - 1]));
      if (!move) return std::nullopt;
      if (i > loop)
        std::ranges::copy(model_->obligations(state_, move->step, move->to), std::back_inserter(turns.back().taken));
      take(*move);
      run.values.push_back(atoms_of(candidate.entry));
      if (i >= loop) turns.push_back(turn());
    }
    std::optional<FlawDescription> flaw = false_formula(candidate.entry, run);
    if (flaw && judge != nullptr) return under_conditions(*judge, candidate, std::move(*flaw));
    if (!flaw || !lasso.loop) return flaw;

    const std::vector<IgnoredStep> ignored = ignored_steps(turns);
    const bool fair = std::ranges::all_of(ignored, [](const IgnoredStep& each) { return each.excuse.has_value(); });
    if (!fair || state_ != lasso.states[loop] || (turns.size() == 1 && !at_rest())) return std::nullopt;
    if (turns.size() == 1) {
      flaw->message += "\nthe run may rest here for ever, since no step is owed";
      tell_who_waits(*flaw);
    } else {
      flaw->message += why_fair(lasso, loop, turns, ignored);
    }
    return flaw;
  }

  /// Checks that the lasso meets the property's conditions, and adds how.
  std::optional<FlawDescription> under_conditions(explorer::ActionJudge& judge, const Candidate& candidate,
                                                  FlawDescription flaw) const {
    const Lasso& lasso = candidate.lasso;
    const lts::Property& property = properties_[candidate.entry];
    if (!lasso.loop) return is_refuted_by_prefixes(property) ? std::optional(flaw) : std::nullopt;
    const auto how = how_conditions_are_met(judge, tracing_.context.system.actions(), property.conditions, lasso);
    if (!how || state_ != lasso.states[*lasso.loop]) return std::nullopt;
    flaw.message += *how;
    return flaw;
  }

  std::optional<FlawDescription> false_formula(std::size_t property, const RunOfAtoms& run) {
    const std::vector<lts::Formula>& formulas = *properties_[property].formulas;
    for (std::uint32_t i = 0; i < formulas.size(); ++i) {
      const std::optional<std::string> reason = why_false(formulas[i], run);
      if (!reason) continue;
      FlawDescription flaw = model_->describe_failure(static_cast<PropertyId>(property), i, state_);
      flaw.message = flaw.message.empty() ? *reason : *reason + ", for " + flaw.message;
      return flaw;
    }
    return std::nullopt;
  }

  std::string why_fair(const Lasso& lasso, std::size_t loop, std::span<const LoopState> turns,
                       std::span<const IgnoredStep> ignored) {
    std::vector<std::string> movers;
    for (std::size_t i = 0; i + 1 < turns.size(); ++i) {
      for (const explorer::Obligation taken : turns[i].taken) {
        const std::string who = model_->describe_obligation(lasso.states[loop + i], lasso.steps[loop + i], taken);
        if (std::ranges::count(movers, who) == 0) movers.push_back(who);
      }
    }
    std::string text = movers.empty()
                           ? "\nthe loop is fair, though it takes only steps that are not owed"
                           : fmt::format("\nthe loop is fair: it gives turns to {}", fmt::join(movers, ", "));
    for (const auto& [turn, step, excuse] : ignored) {
      text += fmt::format("\n{} gets none, and is owed none: it cannot move after step {}",
                          model_->describe_obligation(lasso.states[loop + turn], step.step, step.obligation),
                          loop + excuse.value_or(0));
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
  return real ? run.prove(*real, candidate, true) : std::nullopt;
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
