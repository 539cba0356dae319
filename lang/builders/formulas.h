#pragma once

#include <string>
#include <vector>

#include "lang/builders/domains.h"
#include "lang/builders/rules.h"
#include "lts/formula.h"

namespace weft::builders {

/// A temporal formula whose quantifiers are not yet written out.
struct QuantifiedFormula {
  lts::Formula::Kind kind = lts::Formula::Kind::Atom;
  std::string text;
  ExprPtr condition;  ///< the condition of an Atom
  std::vector<QuantifiedFormula> operands;
  /// An operand of an And or an Or stands once for each trip of these, which must not read the state.
  std::vector<Clause> clauses;
};

/// Adds a property, by which the formula holds for each value of the parameters. Each condition is compiled once,
/// however many instances it has. Throws InputError past a limit.
void add_temporal_property(Code& code, Span name, RuleHeader parameters, const QuantifiedFormula& formula);

}  // namespace weft::builders
