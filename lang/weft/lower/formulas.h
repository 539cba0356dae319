#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "lang/builders/domains.h"
#include "lang/builders/formulas.h"
#include "lang/weft/lower/part.h"

namespace weft::weftlang {

/// Takes the formula of a `liveness` property apart, down to the conditions on single states.
class FormulaLowering : LoweringPart {
 public:
  using LowerLeaf = std::function<void(LoopNest&)>;
  struct Walk {
    std::function<ExprPtr(const Expr&)> condition;
    std::function<std::vector<LoopNest>(const Expr& generator, const LowerLeaf&)> loops;
  };

  FormulaLowering(Lowering& lowering, Walk walk) : LoweringPart(lowering), walk_(std::move(walk)) {}

  QuantifiedFormula lower(const Decl& property);

 private:
  QuantifiedFormula formula(const Expr& expr);
  QuantifiedFormula conjunction(const Expr& expr);
  QuantifiedFormula temporal(const Expr& expr);
  QuantifiedFormula quantifier(const Expr& call);
  bool is_declared(std::string_view name) const;

  Walk walk_;
};

}  // namespace weft::weftlang
