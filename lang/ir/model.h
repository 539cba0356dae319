#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/diagnostic.h"
#include "base/source.h"
#include "lang/ir/code.h"
#include "lang/ir/type.h"
#include "lts/property.h"

namespace weft::ir {

/// A parameter of a rule, whose loop has a known number of trips, or a name that its guard and body share.
using Binder = std::variant<Loop, Bind>;

/// The fairness constraint on the instances of a rule.
struct Fairness {
  enum class Strength : std::uint8_t {
    Weak,
    Strong,
    Optional,  ///< a choice of the model's; a state in which it can be taken is no deadlock
    Allowed,   ///< a fault or an accident
  };
  Strength strength = Strength::Weak;
  /// Instances share a constraint if their rules have the same group, and agree in the first `parameters`. A slot
  /// among those stands for the value in it. Without a group, each instance has its own. A step of any rule of a
  /// group, even of one that is not fair itself, satisfies the group's constraint.
  std::optional<std::size_t> group;
  std::size_t parameters = 0;
  Text name;                            ///< the constraint's name, if the step's title will not do
  std::vector<const Variable*> ghosts;  ///< parameters that need not agree, as they stand for ghost fields

  bool owed() const { return strength <= Strength::Strong; }
};

/// A guarded command. It has one instance for each choice of its parameters, the last varying fastest.
/// Binders and guard leave the state as it is.
struct Rule {
  std::string name;
  Span span;
  std::vector<Binder> binders;
  ExprPtr guard;
  Block body;
  Frame frame;
  bool is_test = false;  ///< it yields edges, but no states
  bool chooses = false;  ///< its body may run a Choose
  Integer priority = 0;  ///< among enabled rules, only those with the lowest number fire
  Fairness fairness;
  std::optional<std::size_t> exercises;  ///< a property that it meets by firing
  Block caption;                         ///< Notes that name an instance, whatever its guard
  Block waiting;                         ///< Notes on why an instance does not fire in a state at rest
  std::uint32_t instances = 1;
  std::uint32_t first_step = 0;  ///< the StepId of its first instance
  std::string owner;             ///< the kind of node that it belongs to
  bool may_spin = false;         ///< it may be a step of a loop that changes no plain variable
};

/// A kind of node or thread.
struct Actor {
  struct Stop {
    Span span;
    std::string code;
    bool is_idle = false;
    bool is_steered = false;               ///< a ghost decides whether the thread stops here
    std::optional<std::size_t> spin_rule;  ///< the step from here, if it may spin; it has an instance for each thread
  };
  const Variable* state = nullptr;  ///< the variable named after it; an array if there is an `index`
  const Type* index = nullptr;
  bool crashes = false;     ///< the last field of a node's state says whether it has
  std::vector<Stop> stops;  ///< a thread's stop for each case of its state; the last is its end
};

/// The instances of one condition in a temporal formula: one for each choice of the variables that it depends on, the
/// last varying fastest.
struct AtomFamily {
  std::uint32_t first = 0;
  std::vector<const Type*> variables;
};

/// A property's test is a rule without a body, "enabled" in the states that are its hits.
struct Property {
  using Kind = lts::Property::Kind;
  Kind kind{};
  Flaw flaw{};
  Rule test;
  bool any_instance = false;
  bool is_literally_true = false;                             ///< see lts::Property
  bool stable = false;                                        ///< no step leads from a hit to a state without one
  std::shared_ptr<const std::vector<lts::Formula>> formulas;  ///< see lts::Property
  std::vector<AtomFamily> atoms;                              ///< the instances of a Temporal one, in order

  /// Tells whether the property distinguishes its instances.
  bool singles_out() const { return kind > Kind::OfSteps && !any_instance; }
};

/// A scalarset whose members the model tells apart, whatever its rules do.
struct Asymmetry {
  const Type* scalarset = nullptr;
  Span span;
  std::string reason;
};

/// The data for telling whether threads spin, if some rule may.
struct Spinning {
  /// The greatest number of states that are explored to find out.
  static constexpr std::size_t most_states = 10'000;

  std::size_t bound = 0;                ///< the property that is met if they are not enough
  bool threads_see_each_other = false;  ///< a step may depend on what is private to another thread
  bool threads_read_positions = false;  ///< a step asks whether a thread is at a label, or done
  bool ghosts_steer = false;            ///< a ghost may decide whether a thread stops to read
  bool positions_matter = false;        ///< a property at rest depends on where on its loop a spinning thread is
};

struct Model;

/// The properties that are judged on whole steps, by running submodels. Each is an OfSteps property of the model.
struct Specifications {
  struct Refinement {
    std::size_t property = 0;
    const Model* spec = nullptr;
    /// The spec's rules without their guards, to tell which came nearest. A caption's remark says what its guard lacks.
    const Model* unguarded = nullptr;
    const Model* mapping = nullptr;  ///< its one rule writes to its tail the spec's state for the model's
  };
  /// A state of `linearizations` is one way in which the operations so far may have taken effect. Its first rule takes
  /// the event out of its tail, unless that contradicts it; the others let a pending operation take effect. The caption
  /// of the first names a response, and has the result that it should have had as its remark.
  struct Linearizable {
    std::size_t property = 0;
    const Model* linearizations = nullptr;
  };

  /// Its state is a successor and, as its tail, the state before. It has a property of steps as an invariant, at the
  /// same position.
  const Model* steps = nullptr;
  std::vector<Refinement> refinements;
  std::vector<Linearizable> linearizables;
  /// A queue of the invocations and responses of the current step. It is empty in every stored state.
  const Variable* events = nullptr;
  /// The variables that only keep track of operations or turns. Traces leave them out, and a step that changes no
  /// others is none.
  std::vector<const Variable*> hidden;
};

/// A Model is what a front end produces, and all that the engines and the analyses see.
struct Model {
  /// The rules, the initial steps and each property may have this many instances.
  static constexpr std::uint32_t max_instances = 1U << 24U;
  /// Calls of recursive functions may nest this deep.
  static constexpr std::uint64_t max_recursion = 10'000;

  Model(std::shared_ptr<const Source> text, bool undefinable) : sources{std::move(text)}, types(undefinable) {}

  /// Adds a variable, and makes room for it in `frame`.
  Variable& add_variable(std::string name, const Type& type, Variable::Storage storage, Frame& frame);
  const Variable& add_global(std::string name, const Type& type, bool quiet = false, Role role = Role::Plain);
  /// Adds a model that has variables and rules of its own, and shares this one's types, functions and properties.
  Model& add_submodel();
  /// Makes room for a property at each position below `count`. The new ones have no hits.
  void pad_properties(std::size_t count);
  const std::deque<Function>& all_functions() const { return parent == nullptr ? functions : parent->functions; }

  /// Packs the globals and numbers the steps, once all is declared. Throws InputError past a limit.
  void finish();

  /// Returns all that runs on every state: the rules, then the tests of properties, assumptions and constraints.
  std::vector<const Rule*> units() const;
  /// Returns `line 3`, or `line 3 of lib.weft` in an imported file.
  std::string line_of(Span span) const;
  std::size_t width() const { return std::max<std::size_t>(state->words(), 1); }

  std::vector<std::shared_ptr<const Source>> sources;
  Types types;
  std::deque<Variable> variables;
  std::deque<Function> functions;

  const Type* state = nullptr;  ///< a record of the globals
  std::vector<Rule> starts;     ///< rules that run on a state of zeros
  std::vector<Rule> rules;
  std::vector<Property> properties;
  std::vector<Rule> assumptions;  ///< tests; a state with a hit is dropped
  std::vector<Rule> constraints;  ///< tests; a state with a hit is checked, but not expanded
  bool must_move = true;          ///< a state at rest is a deadlock

  std::uint64_t loop_limit = 0;       ///< the trips after which a `while` fails
  std::string loop_limit_option;      ///< what messages call the way to raise it
  std::vector<std::string> settings;  ///< `N = 3`, for the verdict to repeat
  std::vector<Actor> actors;
  std::vector<Asymmetry> asymmetries;
  std::vector<Diagnostic> warnings;
  Spinning spinning;
  std::vector<std::string> remarks;  ///< sentences on what any verdict rests on
  /// If set, the model may only be shown to be violated: it has left out something that would allow more runs.
  std::optional<Diagnostic> objection;

  Specifications specifications;
  std::vector<std::unique_ptr<Model>> submodels;
  // The rest is for a submodel.
  const Model* parent = nullptr;
  bool extends_parent = false;     ///< its state starts with its parent's
  const Variable* tail = nullptr;  ///< a global that comes after all others, in words of its own
  const Type* head = nullptr;      ///< the state without that

 private:
  void pack_state();
  void number_steps();
};

/// Returns the rule that `step` is an instance of.
const Rule& rule_of(const std::vector<Rule>& rules, std::uint32_t step);

}  // namespace weft::ir
