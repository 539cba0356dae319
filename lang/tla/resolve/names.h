#pragma once

// What each name in each module stands for. That depends on no instance and on no configuration.

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lang/tla/resolve/read_spec.h"

namespace weft::tla::resolver {

using syntax::Declaration;
using syntax::Module;
using syntax::Node;

/// A declaration, as it is reached from some module.
struct Target {
  const Declaration* declaration = nullptr;
  std::vector<const Declaration*> instances;  ///< those on the way to it, the outermost first

  bool operator==(const Target&) const = default;
};

/// What a Node that is a name stands for.
struct Meaning {
  Target target;
  std::vector<const Node*> arguments;  ///< those of the instances, then its own
  std::size_t missing = 0;             ///< the number of its parameters, if it is passed as an operator
};

/// What an instance puts in place of a constant or a variable. One of the two is set.
struct Substitute {
  const Node* name = nullptr;               ///< a name with no arguments
  const Declaration* definition = nullptr;  ///< any other expression, as a definition within the INSTANCE
};

struct InstanceNames {
  const Module* module = nullptr;
  std::unordered_map<const Declaration*, Substitute> substitutes;
};

struct ModuleNames {
  struct Entry {
    Target target;
    bool is_local = false;
  };

  /// A name that two extended modules both declare is one constant or variable. Returns the declaration that counts.
  const Declaration* unified(const Declaration& parameter) const {
    const auto found = twins.find(&parameter);
    return found == twins.end() ? &parameter : found->second;
  }

  const ModuleNames* outer = nullptr;
  std::map<std::string, Entry, std::less<>> names;
  std::map<std::string_view, const Module*> nested;
  std::set<const Module*> extended;  ///< itself too, and those that it extends through others
  std::unordered_map<const Declaration*, const Declaration*> twins;
  std::vector<const Declaration*> parameters;   ///< its constants and variables, those of extended modules first
  std::vector<const Declaration*> assumptions;  ///< likewise
};

class Names {
 public:
  /// Throws InputError.
  Names(const ParsedSpec& parsed, text::References* references);

  const Meaning& meaning(const Node& name) const { return meanings_.at(&name); }
  const ModuleNames& of(const Module& module) const { return modules_.at(&module); }
  const InstanceNames& of(const Declaration& instance) const { return instances_.at(&instance); }
  bool is_announced(const Declaration& definition) const { return announced_.contains(&definition); }
  /// For a subexpression, returns the definition that it is part of, and for anything else, itself.
  const Declaration& origin_of(const Declaration& definition) const;
  /// Is it a definition that means the same in every instance, since its module has no constants or variables?
  bool is_universal(const Declaration& definition) const;

  /// Returns the outermost module of that name, or null.
  const Module* find_module(std::string_view name) const;
  /// Looks up a name such as `Op` or `I!Op`, as a configuration does.
  std::optional<Target> find(const Module& module, std::string_view name) const;
  std::string did_you_mean_in(const Module& module, std::string_view name) const;

  /// All strings, in the order in which SANY meets them.
  std::span<const std::string_view> strings() const { return strings_; }
  const std::vector<Diagnostic>& warnings() const { return warnings_; }

 private:
  using Declarations = std::span<const Declaration* const>;

  // names_in_modules.cpp
  void check(const Module& module);
  const Module& module_named(Span name);
  void extend(Span name);
  void check_units(Declarations units);
  void announce(const Declaration& announcement, Declarations later);
  void check_definition(const Declaration& definition);
  void check_instance(const Declaration& instance);
  Substitute substitute(const Declaration& parameter, const Node& value);
  void import_definitions(const Declaration& instance);
  void import(const std::string& name, const ModuleNames::Entry& entry, Span place);
  void declare(const Declaration& declaration);
  void forget(Declarations declarations);

  // names_in_expressions.cpp
  void check(const Node& node, std::size_t arity = 0);
  void check_operands(const Node& node);
  void check_name(const Node& node, std::size_t arity);
  void check_arguments(const syntax::Part& part, Declarations parameters, bool is_operator, Meaning& meaning);
  const Target* visible(std::string_view name) const;
  Target member(const Target& instance, const syntax::Part& part) const;
  [[noreturn]] void refuse_unknown(const syntax::Part& part) const;
  void note_use(Span name, Span declaration);

  // subexpressions.cpp
  void select(std::span<const syntax::Part> selectors, Span whole, bool is_operator, Meaning& meaning);

  const ParsedSpec& parsed_;
  text::References* references_;
  ModuleNames built_in_;
  ModuleNames* current_ = &built_in_;  ///< bound names are among its `names` while they are in scope
  std::unordered_map<const Module*, ModuleNames> modules_;
  std::unordered_map<const Declaration*, InstanceNames> instances_;
  std::unordered_map<const Node*, Meaning> meanings_;
  std::unordered_map<const Declaration*, const Declaration*> origins_;
  std::set<const Declaration*> announced_;
  std::vector<const Declaration*> old_values_;  ///< what `@` stands for, the innermost last
  std::vector<std::string_view> strings_;
  std::vector<Diagnostic> warnings_;
  // What no text spells out: implicit substitutions, and definitions for subexpressions and substitutes.
  std::deque<Node> made_nodes_;
  std::deque<Declaration> made_declarations_;
};

/// Returns "no arguments", "1 argument", and so on.
std::string count_arguments(std::size_t count);

inline bool is_parameter(const Declaration& declaration) {
  return declaration.kind == Declaration::Kind::Constant || declaration.kind == Declaration::Kind::Variable;
}

}  // namespace weft::tla::resolver
