#pragma once

// The seam between models and algorithms: everything weft checks is a System.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "explorer/interference.h"
#include "explorer/memory.h"
#include "explorer/vocabulary.h"

namespace weft::explorer {

/// What the steps that change a state, or fail in it, say about it. The bits add up.
enum Motion : std::uint8_t {
  Still = 0,
  MayMove = 1,  ///< it is at rest, but by the model's own choice
  Moves = 2,    ///< it is not at rest: a fair step gets somewhere, or it lies beyond a bound
};

/// A fairness constraint that a step belongs to. Any step with the same id meets it.
struct Obligation {
  enum class Strength : std::uint8_t {
    None,
    Weak,
    Strong,
    Voluntary,  ///< fairness does not require it, but it meets the constraint if it is taken
  };
  Strength strength = Strength::None;
  std::uint32_t id = 0;  ///< a small number, the same for all Steppers of a System

  bool is_owed() const { return strength == Strength::Weak || strength == Strength::Strong; }
};

/// What fairness makes of one step. A step may meet several constraints at once.
using Obligations = std::span<const Obligation>;

/// What a batch of states leads to. It is valid until the Stepper next expands.
struct Expansion {
  MutableStates successors;     ///< the successors; one that equals its parent counts as a step, for fairness too
  std::span<const Edge> edges;  ///< an edge for each successor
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

/// What a property comes to on a batch of states. It is valid until the Stepper next evaluates.
struct Evaluation {
  std::span<const Hit> hits;
  std::span<const Hit> faults;  ///< instances that have no truth value
};

/// Follows the members of symmetric types through a Stepper's canonical forms. Renaming a state must rename its steps,
/// their fairness constraints and its atoms alike.
class Renamer {
 public:
  virtual ~Renamer() = default;

  /// Returns renamings of which every other is a product. There is at least one.
  virtual std::vector<Renaming> generators() const = 0;
  /// Replaces the state by its canonical form, and returns a renaming that does so.
  virtual Renaming canonicalize(std::span<Word> state) = 0;
  /// Does so for each of the states.
  virtual std::vector<Renaming> canonicalize_all(MutableStates states) {
    std::vector<Renaming> renamings(states.size());
    for (std::size_t i = 0; i < states.size(); ++i) renamings[i] = canonicalize(states[i]);
    return renamings;
  }
  virtual State rename_state(StateView state, const Renaming& renaming) = 0;
  virtual std::uint32_t rename_obligation(std::uint32_t id, const Renaming& renaming) = 0;
  virtual std::uint32_t rename_atom(PropertyId property, std::uint32_t atom, const Renaming& renaming) const = 0;
};

/// Judges steps by their two states, for a System whose fairness and formulas speak of Actions, as those of TLA+ do.
/// An Action holds of no step that leaves the state as it is, and may be enabled by a step that the search never takes.
class ActionJudge {
 public:
  /// Each list has a row of bits for each item, one bit for each of System::actions(), in whole words. Both are valid
  /// until the next call.
  struct Judgement {
    std::span<const Word> enabled;  ///< for each parent, the actions that are enabled in it and are under fairness
    std::span<const Word> taken;    ///< for each edge, the actions that hold of it
  };

  virtual ~ActionJudge() = default;

  /// Judges the steps from a batch of `parents` along `edges`, any number of them, to their `targets`.
  virtual Judgement judge(States parents, std::span<const Edge> edges, States targets) = 0;
};

/// One thread's handle on a System. A batch has at most System::batch_size() states.
class Stepper {
 public:
  virtual ~Stepper() = default;

  /// Returns the initial states, as the successors of one imaginary parent.
  virtual Expansion start() = 0;
  virtual Expansion expand(States batch) = 0;
  virtual Evaluation evaluate(PropertyId property, States batch) = 0;

  /// Replaces each state by the one that stands for all those equivalent to it.
  virtual void canonicalize(MutableStates /*states*/) {}

  /// Returns null if canonicalize() changes nothing. Otherwise a Temporal property needs it.
  virtual Renamer* renamer() { return nullptr; }

  /// Returns the constraint of a step, in a System whose steps have one at most.
  virtual Obligation obligation(StateView /*from*/, StepId step) {
    return {Obligation::Strength::Weak, static_cast<std::uint32_t>(step)};
  }
  /// Returns all constraints that a step meets, until the next call. `to` is empty if the step fails.
  virtual Obligations obligations(StateView from, StepId step, StateView /*to*/) {
    own_turn_ = obligation(from, step);
    return {&own_turn_, own_turn_.strength == Obligation::Strength::None ? 0U : 1U};
  }
  /// Do they depend on the states, and not on the step alone?
  virtual bool fairness_reads_states() const { return true; }

  /// Returns null unless System::actions() takes the place of obligations().
  virtual ActionJudge* action_judge() { return nullptr; }

  /// Has a step taken through this Stepper met the property on its way?
  virtual bool met_in_passing(PropertyId /*property*/) const { return false; }

 private:
  Obligation own_turn_;
};

/// A Stepper that follows the plain definition of the model, whatever makes the search fast, and can explain itself.
/// Every counterexample is run on one before it is shown.
class Replayer : public virtual Stepper {
 public:
  /// Describes a step, whose `from` is empty if it is initial. A step that makes choices has several successors, and
  /// `to` tells which.
  virtual StepDescription describe_step(StateView from, StepId step, StateView to) = 0;
  virtual std::pair<StepDescription, FlawDescription> describe_fault(StateView from, const Fault& fault) = 0;
  /// Returns the successor that shows the fault, if the step was completed and then found wrong; or else nothing.
  virtual State faulty_successor(StateView /*from*/, const Fault& /*fault*/) { return {}; }
  /// Says who waits for what, in a state at rest.
  virtual std::vector<std::string> describe_waiting(StateView /*state*/) { return {}; }
  /// Returns the name of one of the step's fairness constraints, such as `Worker[0]`.
  virtual std::string describe_obligation(StateView /*from*/, StepId /*step*/, Obligation /*which*/) {
    return "a step";
  }
  /// Says why the instance fails in `state`: it faults there, is refuted there, or cannot be met from there.
  /// For a formula of a Temporal property, the message only gives the values of its parameters.
  virtual FlawDescription describe_failure(PropertyId property, std::uint32_t instance, StateView state) = 0;
  virtual Datum describe_state(StateView state) = 0;
  /// Says only who takes the step and what it is called, which does not need it to be run.
  virtual StepDescription name_step(StateView /*from*/, StepId /*step*/) { return {}; }
  /// Returns the status of each node and thread, which expands the state.
  virtual std::vector<ActorStatus> describe_actors(StateView /*state*/) { return {}; }
  virtual std::vector<RuleDescription> describe_rules() { return {}; }
  virtual std::vector<VariableDescription> describe_variables() { return {}; }
};

/// A capability: the System can do less work for properties that are not checked.
class PropertyFilter {
 public:
  virtual ~PropertyFilter() = default;

  /// Tells the System, before any Stepper is made, which properties are `checked`, and whether `all` their failures
  /// are wanted or only the first. Until then all are checked.
  virtual void select(const std::vector<bool>& /*checked*/, bool /*all*/) {}
  /// Stops reporting the steps that refute this property. No Stepper may be at work.
  virtual void waive(PropertyId /*property*/) {}
};

/// A capability: the System rests on guesses that it checks as the search runs. One is a symmetry that it could not
/// prove, and another how wide a state must be. Once one is refuted, Steppers may give no more successors.
class Speculation {
 public:
  virtual ~Speculation() = default;

  /// Is such a symmetry in use? It may make a step fail that really does not.
  virtual bool is_unproven() const { return false; }
  /// Returns why the check has failed, which makes the search so far void; or else an empty string.
  virtual std::string refutation() const { return {}; }
  bool is_refuted() const { return !refutation().empty(); }
  /// Takes over the refutation of another rank, or of an earlier run. Throws std::out_of_range if it does not fit.
  virtual void accept(const std::string& /*refutation*/) {}
  /// Examines a stored state whose fault has not replayed. Unless that refutes the symmetry, the fault is real.
  virtual void suspect(StateView /*state*/) {}
  /// Gives up the guess that is refuted, which may change System::width(). No Stepper may be alive.
  virtual void abandon() {}
};

/// A capability: the System can say what a verdict on it rests on.
class Assumptions {
 public:
  virtual ~Assumptions() = default;

  /// Returns a sentence for each reduction that is used or not, and for each thing that the model takes for granted.
  virtual std::vector<std::string> assumptions() const { return {}; }
  /// Returns sentences on what makes the System itself slow, for statistics.
  virtual std::vector<std::string> slow_parts() const { return {}; }
  /// Returns a sentence on the fairness that is assumed, or an empty string.
  virtual std::string fairness() const { return {}; }
};

/// A capability: the words of a state are numbers that the System gives to values as it meets them. They depend on the
/// timing of threads, so no result may, and they mean nothing to another process or after a refutation. So may the
/// order of a Stepper's successors, but not that of a Replayer's.
class Numbering {
 public:
  virtual ~Numbering() = default;

  virtual bool is_used() const { return false; }
  /// Does `a` come before `b`? This order breaks every tie between stored states. Any thread may ask.
  virtual bool precedes(StateView a, StateView b) const { return lts::precedes(a, b); }
  /// Returns the numbers given so far, as one line of printable ASCII. No Stepper may be at work.
  virtual std::string save() const { return {}; }
  /// Takes over what save() gave, after any refutations and before any Stepper is made. Throws std::out_of_range if it
  /// does not fit.
  virtual void restore(const std::string& /*numbers*/) {}
};

/// A capability: of the states that look alike, as under a VIEW of TLA+, each Stepper only ever gives the first that
/// was reached. The System remembers those, which a checkpoint cannot save.
class View {
 public:
  virtual ~View() = default;

  virtual bool is_used() const { return false; }
  /// Can it matter which of them comes first? Then one thread searches, and only predecessor() knows the way back.
  virtual bool depends_on_order() const { return false; }
  /// Returns the state from which a stored one was first reached, or nothing if it is initial.
  virtual State predecessor(StateView /*state*/) const { return {}; }
};

/// A capability: the System keeps tables of its own that grow with a search.
class OwnMemory {
 public:
  virtual ~OwnMemory() = default;

  /// From now on its Steppers charge those to the budget, if that is not null, and throw std::bad_alloc once it is
  /// spent. No Stepper may be at work.
  virtual void charge_to(Budget* /*budget*/) {}
};

/// What a System can do beyond its core. The defaults do nothing, and a wrapper passes all of them on at once.
struct Capabilities {
  template <class Capability>
  static inline Capability none;

  PropertyFilter& filter = none<PropertyFilter>;
  Speculation& speculation = none<Speculation>;
  const Assumptions& assumptions = none<Assumptions>;
  Numbering& numbering = none<Numbering>;
  const View& view = none<View>;
  OwnMemory& memory = none<OwnMemory>;
};

/// A transition system with properties. It is all that the search knows of a model.
class System {
 public:
  virtual ~System() = default;

  /// Returns the number of words in a state, which is at least one.
  virtual std::size_t width() const = 0;
  virtual std::size_t batch_size() const { return 64; }
  virtual std::span<const Property> properties() const = 0;
  /// Is every state whose Motion is Still a deadlock? If not, AtRest properties say what rest should look like.
  virtual bool must_move() const { return true; }

  /// Should it have an initial state? If not, it only has assumptions to check, and no verdict on it is vacuous.
  virtual bool has_behaviours() const { return true; }
  /// Returns what its ActionJudge tells of.
  virtual std::span<const lts::Action> actions() const { return {}; }

  virtual std::unique_ptr<Stepper> stepper() = 0;
  virtual std::unique_ptr<Replayer> replayer() = 0;

  /// Returns what a partial-order reduction needs in order to keep the `open` properties, or else why there can be
  /// none. Working it out may take about as long as expanding `effort` states of a simple system.
  virtual std::variant<Interference, std::string> interference(const std::vector<bool>& /*open*/,
                                                               std::uint64_t /*effort*/) const {
    return "the system does not tell what its steps touch";
  }
  virtual Capabilities capabilities() { return {}; }
};

}  // namespace weft::explorer
