#pragma once

// Adds rules and properties to the model.

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "lang/builders/conditions.h"
#include "lang/builders/domains.h"

namespace weft::builders {

using Strength = ir::Fairness::Strength;

/// What comes before the body of a rule.
struct RuleHeader {
  std::vector<ir::Binder> binders;
  ir::Block prelude;  ///< gives the parameters that are not scalars their values
  Condition condition;
  ir::Text arguments;
  bool may_be_empty = false;  ///< a parameter may have no values; the condition is then false
};

void add_clauses(const Code& code, RuleHeader& header, const std::vector<Clause>& clauses);
/// If the first `given` conjuncts hold, `subject` and the first of the others that does not.
ir::Block waiting_notes(Code& code, const RuleHeader& header, std::size_t given, const ir::Text& subject);

/// A property that steps meet or refute. Returns its position; there is only one of each kind and name.
std::size_t step_property(const Code& code, ir::Property::Kind kind, Flaw flaw, const std::string& name, Span span);
void add_property(const Code& code, ir::Property::Kind kind, Flaw flaw, std::string name, Span span,
                  const RuleHeader& header, ExprPtr hit, ir::Text title = {});

/// Numbers the groups of ir::Fairness by name.
class FairnessGroups {
 public:
  std::size_t operator[](const std::string& name) { return groups_.emplace(name, groups_.size()).first->second; }

 private:
  std::map<std::string, std::size_t> groups_;
};

}  // namespace weft::builders
