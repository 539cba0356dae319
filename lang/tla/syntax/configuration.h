#pragma once

// A configuration file as it is written.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/source.h"
#include "lang/tla/spec/expr.h"

namespace weft::tla::syntax {

struct Configuration {
  struct Name {
    std::string text;  ///< it may have several parts, as in `I!Op`
    Span span;
  };
  struct Value {
    Op op{};  ///< Boolean, Number, String, ModelValue or Set
    Span span;
    std::int64_t number = 0;
    std::string text;
    std::vector<Value> elements;
  };
  /// `name(arguments) = [module] value`, or `name <- [module] replacement`.
  struct Constant {
    Name name;
    std::vector<Value> arguments;
    std::optional<Name> module;
    std::optional<Name> replacement;
    Value value;
    bool is_from_file = true;
  };

  std::vector<Constant> constants;
  std::optional<Name> specification;
  std::optional<Name> init;
  std::optional<Name> next;
  std::vector<Name> invariants;
  std::vector<Name> properties;
  std::vector<Name> constraints;
  std::vector<Name> action_constraints;
  std::optional<Name> symmetry;
  std::optional<Name> view;
  std::optional<Name> alias;
  std::vector<Name> postconditions;
  std::optional<bool> checks_deadlock;
};

/// Both throw InputError. The Source must outlive the result.
Configuration parse_configuration(const Source& source);
/// Parses a Source that has only `name = value`.
Configuration::Constant parse_constant(const Source& source);

/// Returns it on one line, as in `N = 3`.
std::string to_string(const Configuration::Constant& constant);

}  // namespace weft::tla::syntax
