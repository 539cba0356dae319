#include "lang/weft/lower/formulas.h"

#include <algorithm>
#include <utility>

#include "lang/analysis/loop_order.h"
#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/arguments.h"
#include "lang/weft/syntax/walk.h"

namespace weft::weftlang {
namespace {

using Connective = lts::Formula::Kind;

/// Returns the first temporal operator in it, or null.
const syntax::Expr* temporal_part(const syntax::Expr& expr) {
  const syntax::Expr* last = nullptr;
  return occurs_in(expr, [&](const syntax::Expr& part) { return (last = &part)->kind == syntax::Expr::Kind::Temporal; })
             ? last
             : nullptr;
}

const syntax::Expr* temporal_part(const syntax::ExprPtr& expr) { return expr ? temporal_part(*expr) : nullptr; }

void refuse_temporal(const syntax::Expr* misplaced) {
  if (misplaced == nullptr) return;
  reject(misplaced->name_span(),
         "a formula with '{}' is no value; join it to others with 'not', 'and', 'or', 'implies', 'all' or 'any'",
         misplaced->op);
}

bool binds(const syntax::Pattern& pattern, std::string_view name) {
  return (pattern.kind == syntax::Pattern::Kind::Word && pattern.name.text() == name) ||
         std::ranges::any_of(pattern.parts, [&](const syntax::Pattern& part) { return binds(part, name); });
}

bool binds(const syntax::Expr& expr, std::string_view name) {
  const auto by_pattern = [&](const auto& each) { return binds(each.pattern, name); };
  return occurs_in(expr, [&](const syntax::Expr& part) {
    return (part.pattern && binds(*part.pattern, name)) || std::ranges::any_of(part.sources, by_pattern) ||
           std::ranges::any_of(part.arms, by_pattern);
  });
}

QuantifiedFormula joined(Connective kind, Span span, std::vector<QuantifiedFormula> operands) {
  return {.kind = kind, .text = span.quote(), .operands = std::move(operands)};
}

void add_conjuncts(const syntax::ExprPtr& expr, std::vector<syntax::ExprPtr>& conjuncts) {
  if (!expr->is_binary("and") || temporal_part(expr) == nullptr) {
    conjuncts.push_back(expr);
    return;
  }
  for (const syntax::ExprPtr& side : expr->operands) add_conjuncts(side, conjuncts);
}

/// Adds the body of each leaf, under the clauses on the way to it. A leaf's value is the position of its body.
void add_leaves(const std::vector<LoopNest>& nests, const std::vector<Clause>& outer,
                const std::vector<QuantifiedFormula>& bodies, std::vector<QuantifiedFormula>& operands) {
  for (const LoopNest& nest : nests) {
    std::vector<Clause> clauses = outer;
    extend(clauses, nest.clauses);
    add_leaves(nest.inner, clauses, bodies, operands);
    if (nest.is_leaf)
      operands.emplace_back(bodies[static_cast<std::size_t>(value_of(nest.values.front())->range.lo)]).clauses =
          clauses;
  }
}

}  // namespace

QuantifiedFormula FormulaLowering::lower(const Decl& property) {
  const auto* const with_names = std::get_if<syntax::ExprPtr>(&property.readings.back());
  std::size_t names = 0;
  for (std::size_t i = 0; i < syntax::temporal_words.size(); ++i) {
    const std::string_view word = syntax::temporal_words[i];
    const bool is_name = globals_.find(word) != nullptr || globals_.cases().contains(word) ||
                         is_variable_in(*cx_, word) || (with_names != nullptr && binds(**with_names, word));
    names |= is_name ? std::size_t{1} << i : 0;
  }
  if (const auto* const error = std::get_if<Diagnostic>(&property.readings[names])) throw InputError(*error);
  return formula(*std::get<syntax::ExprPtr>(property.readings[names]));
}

/// Is it a name that can be followed by arguments?
bool FormulaLowering::is_declared(std::string_view name) const {
  const Decl* const decl = globals_.find(name);
  return globals_.cases().contains(name) ||
         (decl != nullptr &&
          (decl->kind == Kind::Function || decl->kind == Kind::Struct || decl->kind == Kind::Message));
}

QuantifiedFormula FormulaLowering::formula(const Expr& expr) {
  const Expr* const inner = temporal_part(expr);
  if (inner == nullptr) return {.text = expr.span.quote(), .condition = walk_.condition(expr)};
  if (expr.kind == Form::Temporal) return temporal(expr);
  if (expr.kind == Form::Not) return joined(Connective::Not, expr.span, {formula(expr[0])});
  if (expr.is_binary("and")) return conjunction(expr);
  if (expr.is_binary("or") || expr.is_binary("implies"))
    return joined(expr.op == "or" ? Connective::Or : Connective::Implies, expr.span,
                  {formula(expr[0]), formula(expr[1])});
  const bool is_quantifier = expr.kind == Form::Call && expr.operands.empty() &&
                             (expr.word() == "all" || expr.word() == "any") && !is_declared(expr.word());
  if (!is_quantifier) refuse_temporal(inner);
  return quantifier(expr);
}

/// Neighbours without a temporal operator stay one condition, so that one may guard the next, or bind its names.
QuantifiedFormula FormulaLowering::conjunction(const Expr& expr) {
  std::vector<syntax::ExprPtr> conjuncts;
  for (const syntax::ExprPtr& side : expr.operands) add_conjuncts(side, conjuncts);
  QuantifiedFormula whole = joined(Connective::And, expr.span, {});
  for (std::size_t i = 0; i < conjuncts.size(); ++i) {
    syntax::ExprPtr part = conjuncts[i];
    while (i + 1 < conjuncts.size() && temporal_part(part) == nullptr && temporal_part(conjuncts[i + 1]) == nullptr) {
      const syntax::ExprPtr& next = conjuncts[++i];
      part = std::make_shared<const Expr>(
          Expr{Form::Binary, part->span.through(next->span), {part, next}, expr.name, "and"});
    }
    whole.operands.push_back(formula(*part));
  }
  return whole;
}

QuantifiedFormula FormulaLowering::temporal(const Expr& expr) {
  if (expr.operands.size() == 1)
    return joined(expr.op == "always" ? Connective::Always : Connective::Eventually, expr.span, {formula(expr[0])});
  if (expr.op != "~>")
    return joined(expr.op == "until" ? Connective::Until : Connective::Unless, expr.span,
                  {formula(expr[0]), formula(expr[1])});
  return joined(Connective::Always, expr.span,
                {joined(Connective::Implies, expr.span,
                        {formula(expr[0]), joined(Connective::Eventually, expr[1].span, {formula(expr[1])})})});
}

QuantifiedFormula FormulaLowering::quantifier(const Expr& call) {
  check_arguments(call, 1);
  const Expr& generator = *call.arguments.front().value;
  if (generator.kind != Form::Generator) refuse_temporal(temporal_part(generator));
  if (generator.operands.size() > 1) throw InputError(generator[1].span, "'by' is for min and max");
  for (const syntax::Source& source : generator.sources) {
    refuse_temporal(temporal_part(source.domain));
    refuse_temporal(temporal_part(source.filter));
  }
  std::vector<QuantifiedFormula> bodies;
  std::vector<LoopNest> nests;
  const Effects effects = cx_->effects_during([&] {
    nests = walk_.loops(generator, [&](LoopNest& leaf) {
      const ScopedValue own_effects(cx_->effects, NoEffect);
      leaf.values = {code().number(std::ssize(bodies))};
      bodies.push_back(formula(generator[0]));
    });
  });
  if ((effects & (Reads | Writes | Acts)) != 0) {
    throw InputError(generator.sources.front().domain->span.through(generator.span),
                     "a domain or a filter around a temporal formula must be constant; go over a type, and put the "
                     "condition inside the formula");
  }
  QuantifiedFormula whole = joined(call.word() == "all" ? Connective::And : Connective::Or, call.span, {});
  add_leaves(nests, {}, bodies, whole.operands);
  for (const QuantifiedFormula& operand : whole.operands) {
    for (const Clause& clause : operand.clauses) {
      if (!clause.loop || clause.loop->variable->type->ranked() == nullptr) continue;
      const auto& loop = *clause.loop;
      for (const Type* scalarset : analysis::scalarsets_of(*loop.variable->type))
        model_.asymmetries.push_back({scalarset, loop.span, "a formula takes its members in order"});
    }
  }
  return whole;
}

}  // namespace weft::weftlang
