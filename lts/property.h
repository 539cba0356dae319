#pragma once

// The properties of a transition system, and the steps that may refute them.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lts/description.h"
#include "lts/formula.h"

namespace weft::lts {

/// A rule with values for its parameters. Ids ascend in the order of declaration.
enum class StepId : std::uint32_t {};

/// A position in System::properties().
enum class PropertyId : std::uint32_t {};

/// A set of steps that change the state, which fairness or a property speaks of: `<<A>>_v` in TLA+.
struct Action {
  std::string name;  ///< a name such as `Exit(p: 1)`
};

/// What an endless run must do about an Action, in order to count against a property.
struct ActionCondition {
  enum class Kind : std::uint8_t {
    WeakFairness,
    StrongFairness,
    InfinitelyOften,
    FinitelyOften,
  };
  Kind kind{};
  std::uint32_t action = 0;  ///< a position in System::actions()

  bool operator==(const ActionCondition&) const = default;
};

struct Property {
  enum class Kind : std::uint8_t {
    Invariant,  ///< no reachable state refutes it
    AtRest,     ///< no state at rest refutes it
    OfSteps,    ///< no step refutes it: an assertion, or freedom from races
    Reachable,  ///< some reachable state, or some step, meets it
    Possible,   ///< it can still be met from every reachable state
    Temporal,   ///< its formulas hold on every fair run
                // These neither hold nor fail; the verdict only reports them.
    Exercised,  ///< met when a rule fires
    Bound,      ///< met when a bound of the model's own ends a run (in a state) or delays one; its name says which
  };
  Kind kind = Kind::Invariant;
  Flaw flaw = Flaw::Invariant;  ///< the kind of violation if it does not hold
  std::string name;
  Origin origin;
  std::uint32_t instances = 1;     ///< the number of choices of its parameters, or of the atoms of its formulas
  bool any_instance = false;       ///< a Reachable one is met once one of them is, and not only once each is
  bool is_literally_true = false;  ///< an AtRest one that only allows rest, and so need never be evaluated
  /// A Temporal one has a formula for each choice of its parameters.
  std::shared_ptr<const std::vector<Formula>> formulas;
  /// With an ActionJudge, the formulas need only hold on the runs that meet all of these, and no other fairness counts.
  /// A run may then stay in any state for ever, if that meets them.
  std::vector<ActionCondition> conditions;
  bool is_conjunct = false;  ///< it has one verdict with the earlier properties of its name, whatever their flaw

  bool needs_graph() const { return kind == Kind::Possible || kind == Kind::Temporal; }
  bool has_verdict() const { return kind != Kind::Exercised && kind != Kind::Bound; }
};

/// A step taken from the state at position `parent` of a batch.
struct Edge {
  std::uint32_t parent = 0;
  StepId step{};
};

/// A step that could not be completed or, if there is a `property`, one that refuted it and went on.
struct Fault {
  Edge edge;
  bool in_guard = false;  ///< the state is at fault already, so this is no step of the trace
  Flaw flaw = Flaw::Other;
  std::optional<PropertyId> property;
};

}  // namespace weft::lts
