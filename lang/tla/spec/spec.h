#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "lang/tla/spec/expr.h"

namespace weft::tla {

/// A root module with its configuration: all that a check needs, and nothing that neither of them reaches.
struct Spec {
  struct Variable {
    std::string name;
    Span span;
  };
  /// A variable of an instantiated module. An instance that only gives its variables distinct variables has none.
  struct Substituted {
    std::string name;
    std::int64_t instance = 0;  ///< the root module and all instances that have no Substituted are 0
  };
  /// A formula that the configuration names, or an assumption. It is evaluated in an empty environment.
  struct Named {
    std::string name;  ///< empty for an assumption that has none
    Expr* expr = nullptr;
    Span span;  ///< the place of its definition
  };

  Expr& add(Op op, Span span, std::vector<Expr*> operands = {}, std::int64_t number = 0) {
    return expressions.emplace_back(Expr{.op = op, .number = number, .operands = std::move(operands), .span = span});
  }

  std::vector<std::shared_ptr<const Source>> sources;  ///< the root module, then all else that a Span points into
  std::deque<Expr> expressions;
  std::deque<Definition> definitions;
  /// The texts of strings, field names and model values, each once, in the order in which TLC sorts them.
  std::vector<std::string> names;
  std::vector<std::string> refusals;  ///< the messages of Op::Refused
  std::vector<Variable> variables;
  std::vector<Substituted> substituted;

  std::vector<Named> assumptions;
  std::optional<Named> specification;  ///< if it is set, `init` and `next` are not; those are set together
  std::optional<Named> init;
  std::optional<Named> next;
  std::vector<Named> invariants;
  std::vector<Named> properties;
  std::vector<Named> constraints;
  std::vector<Named> action_constraints;
  std::optional<Named> symmetry;
  std::optional<Named> view;
  std::optional<Named> alias;
  std::optional<Named> postcondition;
  bool checks_deadlock = true;

  std::vector<std::string> settings;  ///< the constants of the configuration, as in `N = 3`
  std::vector<Diagnostic> warnings;
};

/// The standard modules have no files, and their paths are in angle brackets.
inline bool is_in_standard_module(Span span) { return span.source->path().starts_with('<'); }

}  // namespace weft::tla
