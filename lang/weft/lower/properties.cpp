#include <fmt/format.h>

#include "lang/weft/lower/formulas.h"
#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/arguments.h"
#include "lang/weft/syntax/walk.h"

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

void Lowering::lower_step_property(const Decl& decl) {
  cx_->may_use_old = true;
  const ExprPtr refuted = code().build().refutation(for_all(decl.parameters, *decl.value), decl.name);
  const std::size_t index = step_property(code(), Property::OfSteps, Flaw::Step, decl.name.quote(), decl.name);
  if (step_pairs_ == nullptr) model_.specifications.steps = step_pairs_ = &model_.add_submodel();
  step_pairs_->extends_parent = true;
  step_pairs_->pad_properties(index + 1);
  step_pairs_->properties[index] = {
      Property::Invariant,
      Flaw::Step,
      {.name = decl.name.quote(), .span = decl.name, .guard = refuted, .frame = code().frame()}};
}

Operand Lowering::old_value(const Expr& call, Hint hint) {
  if (!cx_->may_use_old)
    throw InputError(call.name_span(),
                     "'old' stands directly in a 'step' property, and not in a function or in another 'old'");
  check_arguments(call, 1);
  const ScopedValue once(cx_->may_use_old, false);
  // A name may stand for a place in the state, and must keep the value that it has after the step.
  const ScopedValue own_names(cx_->scopes, cx_->scopes);
  for (auto& scope : cx_->scopes) {
    for (auto& [name, local] : scope) {
      const auto is_named = [&](const Expr& part) { return part.word() == name; };
      if (!local.has_error && !local.is_variable && occurs_in(call, is_named))
        local.operand = code().keep(local.operand, std::string(name));
    }
  }
  const ScopedValue no_loops(cx_->loops, {});
  Operand before;
  ir::Block body = code().capture([&] { before = value(*call.arguments.front().value, hint); });
  Place result = code().temporary(code().storable(before), call.span.quote());
  body.push_back({ir::Assign{result, before}, call.span});
  code().emit(ir::Previously{std::move(body)});
  result.span = call.span;
  return result;
}

void Lowering::lower_constraint(const Decl& decl) {
  const ExprPtr beyond = code().negation(observed(*decl.value));
  add_property(code(), Property::Bound, Flaw::Error,
               fmt::format("runs were cut where the constraint at line {} is false", decl.name.line()), decl.name, {},
               beyond);
  model_.constraints.push_back(model_.properties.back().test);
}

}  // namespace weft::weftlang
