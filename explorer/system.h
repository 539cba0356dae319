#pragma once

// The seam between models and algorithms: everything weft checks is a System.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "explorer/description.h"
#include "explorer/state.h"

namespace weft::explorer {

/// A rule with values for its parameters. Ids ascend in the order of declaration.
enum class StepId : std::uint32_t {};

/// A position in System::properties().
enum class PropertyId : std::uint32_t {};

struct Property {
  enum class Kind : std::uint8_t {
    Invariant,  ///< no reachable state refutes it
    Reachable,  ///< some reachable state, or some step, meets it
    Possible,   ///< each instance can still be met from every reachable state
  };
  Kind kind = Kind::Invariant;
  std::string name;
  Origin origin;
  std::uint32_t instances = 1;  ///< one for each choice of its parameters
};

/// A step taken from the state at position `parent` of a batch.
struct Edge {
  std::uint32_t parent = 0;
  StepId step{};
};

/// A step that could not be completed.
struct Fault {
  Edge edge;
  bool in_guard = false;  ///< it failed before it was known to be enabled, so it is no step of the trace
};

/// What a batch of states leads to. Valid until the Stepper next expands.
struct Expansion {
  MutableStates successors;     ///< without those equal to their parent
  std::span<const Edge> edges;  ///< one for each successor
  std::span<const Fault> faults;
  std::span<const std::uint8_t> moved;  ///< for each parent: did some step change it, or fail?
  std::uint64_t fired = 0;              ///< enabled steps, also those that change nothing
};

/// An instance of a property that the state at position `state` of a batch refutes (an invariant) or meets (others).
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

  /// Has a step taken through this Stepper met the Reachable property on its way?
  virtual bool met_in_passing(PropertyId /*property*/) const { return false; }
};

/// A Stepper that follows the plain definition of the model, whatever makes the search fast, and can explain itself.
/// Every counterexample is run on one before it is shown.
class Replayer : public virtual Stepper {
 public:
  /// `from` is empty for an initial step.
  virtual StepDescription describe_step(StateView from, StepId step) = 0;
  virtual FlawDescription describe_fault(StateView from, StepId step) = 0;
  /// Why the instance fails in `state`: it faults there, is refuted there, or cannot be met from there.
  virtual FlawDescription describe_failure(PropertyId property, std::uint32_t instance, StateView state) = 0;
  virtual Datum describe_state(StateView state) = 0;
};

class System {
 public:
  virtual ~System() = default;

  /// Words in a state; at least one.
  virtual std::size_t width() const = 0;
  virtual std::size_t batch_size() const { return 64; }
  virtual std::span<const Property> properties() const = 0;

  virtual std::unique_ptr<Stepper> stepper() = 0;
  virtual std::unique_ptr<Replayer> replayer() = 0;

  /// Sentences on what the verdict rests on: reductions used, or why not.
  virtual std::vector<std::string> assumptions() const { return {}; }

  /// A reduction may be checked as the search runs. True once the check has failed: the search so far is void.
  virtual bool reduction_failed() const { return false; }
  /// Tells the System of a stored state whose fault did not replay, so that it can look for the reduction at fault.
  virtual void suspect(StateView /*state*/) {}
  /// Gives up the reduction that failed. No Stepper may be alive.
  virtual void abandon_failed_reduction() {}
};

}  // namespace weft::explorer
