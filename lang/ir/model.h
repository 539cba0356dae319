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

namespace weft::ir {

/// A parameter of a rule, whose loop has a known number of trips, or a name that its guard and body share.
using Binder = std::variant<Loop, Bind>;

/// A guarded command. It has one instance for each choice of its parameters, the last varying fastest.
/// Binders and guard leave the state as it is.
struct Rule {
  std::string name;
  Span span;
  std::vector<Binder> binders;
  ExprPtr guard;
  Block body;
  Frame frame;
  bool is_test = false;  ///< of a property: it yields edges, but no states
  Integer priority = 0;  ///< of the enabled rules, only those with the lowest number fire
  std::uint32_t instances = 1;
  std::uint32_t first_step = 0;  ///< the StepId of its first instance
};

/// A property is a rule without a body: its instances are "enabled" in the states that refute an Invariant or an
/// Assumption, or meet one of the others.
struct Property {
  enum class Kind : std::uint8_t {
    Invariant,
    Reachable,   ///< some instance is met somewhere
    Possible,    ///< each instance can be met from everywhere
    Assumption,  ///< states that refute it are dropped
  };
  Kind kind{};
  Rule test;
};

/// A scalarset whose members the model tells apart, whatever its rules do.
struct Asymmetry {
  const Type* scalarset = nullptr;
  Span span;
  std::string reason;
};

/// What both front ends produce, and all that the engines and the analyses see.
struct Model {
  /// The rules, the initial steps and each property may have this many instances.
  static constexpr std::uint32_t max_instances = 1U << 24U;
  /// Calls of recursive functions may nest this deep.
  static constexpr std::uint64_t max_recursion = 10'000;

  Model(std::shared_ptr<const Source> text, bool undefinable) : sources{std::move(text)}, types(undefinable) {}

  /// A variable with room in `frame`.
  Variable& add_variable(std::string name, const Type& type, Variable::Storage storage, Frame& frame);
  const Variable& add_global(std::string name, const Type& type);
  /// Packs the globals and numbers the steps, once all is declared. Throws InputError past a limit.
  void finish();

  /// The rules, then the tests of the properties: all that runs on every state.
  std::vector<const Rule*> units() const;
  std::size_t width() const { return std::max<std::size_t>(state->words(), 1); }

  std::vector<std::shared_ptr<const Source>> sources;
  Types types;
  std::deque<Variable> variables;
  std::deque<Function> functions;

  const Type* state = nullptr;  ///< a record of the globals
  std::vector<Rule> starts;     ///< run on a state of zeros
  std::vector<Rule> rules;
  std::vector<Property> properties;

  std::uint64_t loop_limit = 0;  ///< trips after which a `while` fails
  std::vector<Asymmetry> asymmetries;
  std::vector<Diagnostic> warnings;
};

/// The rule that `step` is an instance of.
const Rule& rule_of(const std::vector<Rule>& rules, std::uint32_t step);

}  // namespace weft::ir
