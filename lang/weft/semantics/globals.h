#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "lang/builders/types.h"
#include "lang/weft/syntax/syntax.h"

namespace weft::weftlang {

using namespace builders;

/// The names that are declared at the top level: constants, types, variables, functions, nodes and threads, and the
/// cases of enums.
class Globals {
 public:
  using Decl = syntax::Decl;

  /// Adds an error for each name that is declared twice, be it a rule's, a property's or a member's.
  Globals(std::span<const syntax::DeclPtr> declarations, std::vector<Diagnostic>& errors);

  const Decl* find(std::string_view name) const;
  const std::map<std::string_view, const Decl*>& all() const { return names_; }
  /// Returns the enums that have each case.
  const std::multimap<std::string_view, const Decl*>& cases() const { return cases_; }

  /// Returns the enum, struct or message that declares the fields of a type, or of one of its cases; if any.
  const Decl* declaration_of(const Type& type, std::optional<std::size_t> alternative) const;

 private:
  std::map<std::string_view, const Decl*> names_;
  std::multimap<std::string_view, const Decl*> cases_;
};

}  // namespace weft::weftlang
