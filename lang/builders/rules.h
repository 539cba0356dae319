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

/// The parameters and the guard of a rule or a property.
struct RuleHeader {
  std::vector<ir::Binder> binders;
  ir::Block prelude;  ///< the code that gives the parameters that are not scalars their values
  Condition condition;
  ir::Text arguments;
  bool may_be_empty = false;  ///< whether a parameter may have no values; the condition is then false
};

void add_clauses(const Code& code, RuleHeader& header, const std::vector<Clause>& clauses);
/// Returns remarks that name the conjunct that `subject` waits for, unless it is among the first `given`.
ir::Block waiting_notes(Code& code, const RuleHeader& header, std::size_t given, const ir::Text& subject);

/// Returns the index of a property that steps meet or refute. It is added if none has that kind, flaw and name.
std::size_t step_property(const Code& code, ir::Property::Kind kind, Flaw flaw, const std::string& name, Span span);
void add_property(const Code& code, ir::Property::Kind kind, Flaw flaw, std::string name, Span span,
                  const RuleHeader& header, ExprPtr hit, ir::Text title = {});

/// Takes the rule that was added last out of the model, for another list.
ir::Rule take_last_rule(ir::Model& model);

/// Numbers the groups of ir::Fairness by name.
class FairnessGroups {
 public:
  std::size_t operator[](const std::string& name) { return groups_.emplace(name, groups_.size()).first->second; }

 private:
  std::map<std::string, std::size_t> groups_;
};

}  // namespace weft::builders
