#include <fmt/format.h>

#include "lang/weft/lower/formulas.h"
#include "lang/weft/lower/lowering.h"

namespace weft::weftlang {

using Property = ir::Property::Kind;

/// A condition as a property sees it.
ExprPtr Lowering::observed(const Expr& expr) {
  const ScopedValue observing(cx_->is_observer, true);
  const ScopedValue untainted(cx_->taint, std::nullopt);
  const Conjunct whole = cx_->conjunct([&] { return truth(expr); });
  require_pure(cx_->effects, expr.span, "a property");
  return Builder::spanning(Builder::after(whole.setup, whole.test), expr.span);
}

ExprPtr Lowering::for_all(std::span<const syntax::Typed> parameters, const Expr& claim) {
  ExprPtr result = code().truth(true);
  with_parameters(parameters, {}, [&](const RuleHeader& header) {
    std::vector<Clause> clauses;
    clauses.reserve(header.binders.size() + 1);
    for (const ir::Binder& binder : header.binders) clauses.push_back({std::get<ir::Loop>(binder)});
    clauses.push_back({.setup = header.prelude});
    result = code().both(result, quantified(code(), ir::Quantifier::Kind::All, clauses, observed(claim)));
  });
  return result;
}

void Lowering::lower_property(const Decl& decl) {
  const std::string name(decl.name.text());
  if (decl.kind == Kind::Invariant || decl.kind == Kind::Final) {
    const bool always = decl.kind == Kind::Invariant;
    const ExprPtr refuted = code().build().refutation(for_all(decl.parameters, *decl.value), decl.name);
    add_property(code(), always ? Property::Invariant : Property::AtRest, always ? Flaw::Invariant : Flaw::Final, name,
                 decl.name, {}, refuted);
    model_.properties.back().is_literally_true = decl.value->kind == Form::Boolean && decl.value->number != 0;
    return;
  }
  const std::string claim = decl.value->span.quote();
  with_parameters(decl.parameters, {}, [&](const RuleHeader& header) {
    if (decl.kind == Kind::Liveness) {
      lower_liveness(decl, header);
      return;
    }
    const ExprPtr met = observed(*decl.value);
    if (decl.kind == Kind::Reachable) {
      add_property(code(), Property::Reachable, Flaw::Cover, name, decl.name, header, met,
                   {"no reachable state has " + claim});
      return;
    }
    add_property(code(), Property::Possible, Flaw::Liveness, name, decl.name, header, met,
                 {"from here no state can be reached that has " + claim});
  });
}

void Lowering::lower_liveness(const Decl& decl, RuleHeader header) {
  const auto loops = [&](const Expr& generator, const FormulaLowering::LowerLeaf& leaf) {
    return loop_nest(generator.sources, Order::Ascending, false, leaf);
  };
  FormulaLowering formulas(*this, {[&](const Expr& condition) { return observed(condition); }, loops});
  add_temporal_property(code(), decl.name, std::move(header), formulas.lower(decl));
}

void Lowering::lower_constraint(const Decl& decl) {
  const ExprPtr beyond = code().negation(observed(*decl.value));
  add_property(code(), Property::Bound, Flaw::Error,
               fmt::format("runs were cut where the constraint at line {} is false", decl.name.line()), decl.name, {},
               beyond);
  model_.constraints.push_back(model_.properties.back().test);
}

}  // namespace weft::weftlang
