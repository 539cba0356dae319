#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "lang/tla/resolve/names.h"

namespace weft::tla::resolver {

using Configuration = syntax::Configuration;

/// What the configuration puts in place of a constant or a definition.
struct Override {
  Target target;
  bool is_in_module = false;                           ///< it has a `[Module]`
  std::optional<Target> replacement;                   ///< as the root module sees it
  std::vector<const Configuration::Constant*> values;  ///< if there is no replacement; one for each `Op(a, b) = v`
};

/// The CONSTANTS of a configuration, with TLC's rules for the uses that each applies to.
class Overrides {
 public:
  /// Throws InputError, also if a constant is left without a value.
  Overrides(const Names& names, const Module& root, std::span<const Configuration::Constant> constants,
            std::vector<Diagnostic>& warnings);

  /// Returns what replaces a use, or null. Those with a `[Module]` count only if `in_modules` is set.
  const Override* find(const Target& use, bool in_modules) const;

 private:
  void add(const Configuration::Constant& constant, std::vector<Diagnostic>& warnings);

  const Names& names_;
  const Module& root_;
  std::unordered_map<const Declaration*, std::vector<Override>> overrides_;
};

/// Returns what a name of the configuration means in the root module. Throws InputError.
Target configured_target(const Names& names, const Module& root, const Configuration::Name& name);

}  // namespace weft::tla::resolver
