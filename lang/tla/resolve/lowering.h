#pragma once

// Makes the Exprs of what the configuration reaches, once for each instance.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lang/tla/resolve/names.h"
#include "lang/tla/resolve/overrides.h"

namespace weft::tla::resolver {

class Lowering {
 public:
  Lowering(const Names& names, const Overrides& overrides, const Module& root, bool has_view, Spec& spec);

  /// Both return an expression for an empty environment. What it calls has no body until finish().
  Expr* use(const Target& target, Span span);
  Expr* assumption(const Declaration& assumption);
  void finish();

 private:
  using Exprs = std::vector<Expr*>;
  struct Home;
  struct Instance;

  /// A link in the chain of the names that are bound around an expression.
  struct Binding {
    const Declaration* declaration = nullptr;
    std::size_t slot = 0;  ///< its position in the environment, from the bottom, unless it has a home
    Home* home = nullptr;
    const Binding* next = nullptr;
  };

  struct Scope {
    Instance* instance = nullptr;
    const Binding* bindings = nullptr;
    std::size_t depth = 0;  ///< the size of the environment
  };

  /// A place where definitions stand: a module in one instance, a WITH, or part of a LET.
  struct Home {
    Scope scope;  ///< a call pops the environment down to its depth
    /// The parameters of the instances that it lies in. Each definition here takes them before its own.
    std::vector<const Declaration*> inherited;
    std::string prefix;  ///< such as `V!`
    std::map<const Declaration*, Definition*> definitions;
    std::map<const Declaration*, Instance*> instances;
  };

  struct Instance {
    const InstanceNames* names = nullptr;  ///< null for the root module
    Home inside;
    Home with;
    std::int64_t number = 0;
    bool replaces_root_parameters = false;
    std::map<const Declaration*, std::int64_t> substituted;  ///< positions in Spec::substituted
  };

  struct Unfinished {
    Definition* definition = nullptr;
    const Declaration* declaration = nullptr;
    const Home* home = nullptr;
  };

  // lower_expressions.cpp
  Expr* lower(const Node& node, const Scope& scope);
  Expr* form(const Node& node, const Scope& scope);
  Expr* quantifier(const Node& node, Scope scope);
  Expr* let(const Node& node, Scope scope);
  Expr* unevaluable(const Node& node, const Scope& scope);
  Expr* built_in(const Declaration& declaration, Exprs arguments, const Scope& scope, Span span);
  Expr* value(const Configuration::Value& value);
  Expr* add(Op op, Span span, Exprs operands = {}, std::int64_t number = 0);
  Expr* text(Op op, const std::string& text, Span span);
  Expr* refused(Span span, std::string reason);
  Scope bind(Scope scope, const Declaration& declaration);
  Scope bind(Scope scope, const syntax::Binder& binder, Expr& binding);

  // lower_names.cpp
  Expr* name(const Node& node, Exprs more, const Scope& scope, Span span);
  Expr* apply(const Target& target, Exprs arguments, const Scope& scope, Span span, bool in_modules = true);
  Home& universal_home(const Declaration& definition, const Instance& user);
  Instance& owner_of(const Declaration& definition, Instance& user) const;
  Expr* overridden(const Override& entry, const Target& use, Exprs arguments, Scope scope, Span span);
  Expr* configured_value(const Override& entry);
  Expr* environment(Span span);
  Expr* primitive(const Declaration& declaration, Exprs& arguments, Span span);
  Expr* parameter(const Declaration& declaration, Exprs arguments, const Scope& scope, Span span);
  Expr* local(std::size_t slot, Exprs arguments, const Scope& scope, Span span);
  Exprs newest_locals(std::size_t count, Span span);
  Expr* call(const Declaration& declaration, Home& home, Exprs arguments, const Scope& scope, Span span);
  Instance& enter(const Declaration& declaration, Home& home);
  const Declaration* plain_variable(const Declaration& variable, const Instance* instance) const;

  const Names& names_;
  const Overrides& overrides_;
  const Module& root_module_;
  bool has_view_;
  Spec& spec_;
  std::deque<Instance> instances_;               ///< the root module comes first
  std::map<std::int64_t, Instance*> universal_;  ///< for modules without parameters, by the number of who uses them
  std::deque<Home> homes_;
  std::deque<Binding> bindings_;
  std::deque<Unfinished> unfinished_;  ///< a queue, since a chain of definitions may be too long to recurse over
  const Declaration* defining_ = nullptr;
  std::unordered_map<const Declaration*, std::int64_t> variables_;
  std::unordered_map<const Override*, const Definition*> configured_;
  std::unordered_map<std::string, std::int64_t> texts_;
};

}  // namespace weft::tla::resolver
