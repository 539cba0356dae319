#pragma once

// The seam between models and algorithms: everything weft checks is a System.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "explorer/interference.h"
#include "explorer/vocabulary.h"

namespace weft::explorer {

/// What the steps that change a state, or fail in it, say about it. The bits add up.
enum Motion : std::uint8_t {
  Still = 0,
  MayMove = 1,  ///< it is at rest, but by the model's own choice
  Moves = 2,    ///< it is not at rest: an owed step gets somewhere, or it lies beyond a bound
};

/// Whom fairness owes a step. Steps with the same id discharge the same debt.
struct Obligation {
  enum class Strength : std::uint8_t {
    None,
    Weak,
    Strong,
    Voluntary,  ///< it is not owed, but discharges the debt if it is taken
  };
  Strength strength = Strength::None;
  std::uint32_t id = 0;  ///< small, and valid for one Stepper

  bool is_owed() const { return strength == Strength::Weak || strength == Strength::Strong; }
};

/// What a batch of states leads to. Valid until the Stepper next expands.
struct Expansion {
  MutableStates successors;     ///< without those equal to their parent
  std::span<const Edge> edges;  ///< one for each successor
  std::span<const Fault> faults;
  std::span<const std::uint8_t> moved;  ///< for each parent, its Motion
  std::uint64_t fired = 0;              ///< enabled steps, also those that change nothing
  std::uint64_t dropped = 0;  ///< successors that are left out, since a bound of the model's own rules them out
};

/// An instance of a property that the state at position `state` of a batch refutes (Invariant, AtRest) or meets.
struct Hit {
  std::uint32_t state = 0;
  std::uint32_t instance = 0;
};

/// Valid until the Stepper next evaluates.
struct Evaluation {
  std::span<const Hit> hits;
  std::span<const Hit> faults;  ///< instances that have no truth value
};

/// One thread's handle on a System. A batch has at most System::batch_size() states.
class Stepper {
 public:
  virtual ~Stepper() = default;

  /// The initial states, as the successors of one imaginary parent.
  virtual Expansion start() = 0;
  virtual Expansion expand(States batch) = 0;
  virtual Evaluation evaluate(PropertyId property, States batch) = 0;

  /// Replaces each state by the one that stands for all those equivalent to it.
  virtual void canonicalize(MutableStates /*states*/) {}

  virtual Obligation obligation(StateView /*from*/, StepId step) {
    return {Obligation::Strength::Weak, static_cast<std::uint32_t>(step)};
  }

  /// A step that changes only ghosts counts for fairness as one that changes nothing.
  virtual bool has_ghosts() const { return false; }
  virtual bool changes_only_ghosts(StateView /*from*/, StateView /*to*/) const { return false; }

  /// Has a step taken through this Stepper met the property on its way?
  virtual bool met_in_passing(PropertyId /*property*/) const { return false; }
};

/// A Stepper that follows the plain definition of the model, whatever makes the search fast, and can explain itself.
/// Every counterexample is run on one before it is shown.
class Replayer : public virtual Stepper {
 public:
  /// `from` is empty for an initial step. A step that makes choices has several successors, and `to` tells which.
  virtual StepDescription describe_step(StateView from, StepId step, StateView to) = 0;
  virtual std::pair<StepDescription, FlawDescription> describe_fault(StateView from, const Fault& fault) = 0;
  /// Who waits for what, in a state at rest.
  virtual std::vector<std::string> describe_waiting(StateView /*state*/) { return {}; }
  /// Who or what is owed the step: `Worker[0]`.
  virtual std::string describe_obligation(StateView /*from*/, StepId /*step*/) { return "a step"; }
  /// Why the instance fails in `state`: it faults there, is refuted there, or cannot be met from there.
  virtual FlawDescription describe_failure(PropertyId property, std::uint32_t instance, StateView state) = 0;
  virtual Datum describe_state(StateView state) = 0;
  /// Only who takes the step and what it is called, which does not need it to be run.
  virtual StepDescription name_step(StateView /*from*/, StepId /*step*/) { return {}; }
  /// This expands the state.
  virtual std::vector<ActorStatus> describe_actors(StateView /*state*/) { return {}; }
  virtual std::vector<RuleDescription> describe_rules() { return {}; }
  virtual std::vector<VariableDescription> describe_variables() { return {}; }
};

class System {
 public:
  virtual ~System() = default;

  /// Words in a state; at least one.
  virtual std::size_t width() const = 0;
  virtual std::size_t batch_size() const { return 64; }
  virtual std::span<const Property> properties() const = 0;

  /// Is every state whose Motion is Still a deadlock? If not, AtRest properties say what rest should look like.
  virtual bool must_move() const { return true; }
  /// Steps need no longer tell when they refute this property. Not while a Stepper is at work.
  virtual void waive(PropertyId /*property*/) {}

  virtual std::unique_ptr<Stepper> stepper() = 0;
  virtual std::unique_ptr<Replayer> replayer() = 0;

  /// Sentences on what the verdict rests on: reductions used, or why not.
  virtual std::vector<std::string> assumptions() const { return {}; }
  /// A sentence on the obligations, if a property that is checked depends on them.
  virtual std::optional<std::string> fairness() const { return std::nullopt; }

  /// For a partial-order reduction that keeps the properties that are `open`; or else why there can be none.
  /// Working it out may take about as long as expanding `effort` states of a simple system.
  virtual std::variant<Interference, std::string> interference(const std::vector<bool>& /*open*/,
                                                               std::uint64_t /*effort*/) const {
    return "the system does not tell what its steps touch";
  }

  /// Is a reduction in use that is checked as the search runs? It may make a step fail that really does not.
  virtual bool has_unproven_reduction() const { return false; }
  /// True once that check has failed: the search so far is void.
  virtual bool reduction_failed() const { return false; }
  /// Tells the System of a stored state whose fault has not replayed. Unless the reduction then fails, the fault is
  /// real.
  virtual void suspect(StateView /*state*/) {}
  /// Why the reduction failed, for the same System on another rank or in a later run; empty if it has not.
  virtual std::string evidence() const { return {}; }
  /// As though a search of its own had found that.
  virtual void accept_evidence(const std::string& /*evidence*/) {}
  /// Gives up the reduction that failed. No Stepper may be alive.
  virtual void abandon_failed_reduction() {}
};

}  // namespace weft::explorer
