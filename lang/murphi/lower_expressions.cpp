#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "lang/murphi/lowering.h"

namespace weft::murphi {
namespace {

using ir::Builder;
using ir::ExprPtr;
using ir::Operator;
using syntax::Expr;
using Kind = ir::Type::Kind;

// clang-format off
constexpr auto operators = std::to_array<std::pair<std::string_view, Operator>>({
    {"+", Operator::Add}, {"-", Operator::Subtract}, {"*", Operator::Multiply}, {"/", Operator::Divide},
    {"%", Operator::Remainder}, {"<<", Operator::ShiftLeft}, {">>", Operator::ShiftRight}, {"&", Operator::BitAnd},
    {"|", Operator::BitOr}, {"^", Operator::BitXor}, {"=", Operator::Equal}, {"==", Operator::Equal},
    {"!=", Operator::NotEqual}, {"<", Operator::Less}, {"<=", Operator::LessOrEqual}, {">", Operator::Greater},
    {">=", Operator::GreaterOrEqual}});
// clang-format on

bool is_identity(const ir::Type& type) { return type.kind == Kind::Scalarset || type.kind == Kind::Union; }

[[noreturn]] void refuse_type(const Term& term, std::string_view wanted) {
  throw InputError(term.span(), fmt::format("expected {}, but this is of type {}", wanted, to_string(term.type())));
}

}  // namespace

ExprPtr Lowering::value(const Term& term, Undefined undefined) {
  const ir::Type& type = term.type();
  if (!type.is_scalar()) refuse_type(term, "a simple value");
  if (term.place() == nullptr) return term.computed();
  const bool tolerated = undefined == Undefined::Passes || (undefined != Undefined::Fails && is_identity(type)) ||
                         (undefined == Undefined::Copies && (!term.is_result || type.kind == Kind::Enum));
  return Builder::load(*term.place(), !tolerated);
}

ExprPtr Lowering::condition(const Expr& expr) { return condition(term(expr)); }

ExprPtr Lowering::condition(const Term& term) {
  if (term.type().kind != Kind::Boolean) refuse_type(term, "a boolean");
  return value(term);
}

ExprPtr Lowering::number(const Term& term) {
  if (term.type().kind == Kind::Scalarset) refuse_type(term, "a number (a scalarset has no order or arithmetic)");
  if (term.type().kind != Kind::Range) refuse_type(term, "a number");
  return value(term);
}

ExprPtr Lowering::constant(const Expr& expr) {
  const ir::Frame outside = frame_;
  const ExprPtr result = value(term(expr));
  frame_ = outside;
  // Rumur also takes what algebra decides, such as `0 * f()`.
  if (result->range.single() && result->as<ir::Load>() == nullptr && result->as<ir::Name>() == nullptr) {
    return Builder::constant(*result->type, result->range.lo, expr.span);
  }
  const auto* operation = result->as<ir::Binary>();
  if (operation != nullptr && is_division(operation->op) && operation->right->range == ir::Interval{0, 0}) {
    throw InputError(expr.span, "this divides by zero");
  }
  throw InputError(expr.span, "expected a constant, but this is known only when the model runs");
}

ExprPtr Lowering::literal(const Expr& expr) {
  if (expr.kind == Expr::Kind::Boolean) return build_.boolean(expr.number != 0, expr.span);
  const std::string_view digits = expr.span.text();
  if (digits.starts_with('0') && digits.find_first_of("xX") == std::string_view::npos && expr.number > 7) {
    warn(expr.span, fmt::format("this is decimal {}, as in CMurphi; Rumur reads a leading zero as octal", expr.number));
  }
  return build_.integer(expr.number, expr.span);
}

ExprPtr Lowering::unary(const Expr& expr) {
  if (expr.op == "!") return build_.negation(condition(*expr.operands[0]), expr.span);
  ExprPtr operand = number(term(*expr.operands[0]));
  const Operator op = expr.op == "+" ? Operator::Add : Operator::Subtract;
  return build_.binary(op, build_.integer(expr.op == "~" ? -1 : 0, expr.name), std::move(operand), expr.span);
}

ExprPtr Lowering::binary(const Expr& expr) {
  const auto* const entry = std::ranges::find_if(operators, [&](const auto& each) { return each.first == expr.op; });
  const bool equates =
      entry != operators.end() && (entry->second == Operator::Equal || entry->second == Operator::NotEqual);
  if (equates && as_slot(*expr.operands[0]) != nullptr) return slot_equality(entry->second, expr);

  const Term left = term(*expr.operands[0], Undefined::Compares);
  const Term right = term(*expr.operands[1], Undefined::Compares);
  if (equates) return equality(entry->second, left, right, expr.span);

  const bool either = expr.op == "&" || expr.op == "|";
  if (entry != operators.end() && (!either || left.type().kind == Kind::Range)) {
    ExprPtr first = number(left);
    return build_.binary(entry->second, std::move(first), number(right), expr.span);
  }
  ExprPtr first = condition(left);
  if (expr.op == "->") first = build_.negation(first, expr.span);
  const auto kind = expr.op.starts_with('&') ? ir::Logical::Kind::And : ir::Logical::Kind::Or;
  return build_.logical(kind, std::move(first), condition(right), expr.span);
}

ExprPtr Lowering::equality(Operator op, const Term& left, const Term& right, Span span) {
  const ir::Type& common = common_type(left.type(), right.type(), span);
  if (common.is_scalar()) {
    const auto side = [&](const Term& term) {
      return Builder::convert(value(term, Undefined::Compares), common, ir::Flaw::Range, "");
    };
    return build_.binary(op, side(left), side(right), span);
  }
  if (has_multiset(common)) throw InputError(span, "multisets cannot be compared");
  ExprPtr same = build_.same(*left.place(), *right.place(), span);
  return op == Operator::Equal ? same : build_.negation(same, span);
}

ExprPtr Lowering::slot_equality(Operator op, const Expr& expr) {
  const SlotSymbol* left = as_slot(*expr.operands[0]);
  const SlotSymbol* right = as_slot(*expr.operands[1]);
  if (right == nullptr || left->of.quote() != right->of.quote()) {
    throw InputError(expr.span, "a position in a multiset can only be compared with another in the same multiset");
  }
  const ir::Interval slots = left->variable->type->values;
  return build_.binary(op, Builder::name(*left->variable, slots, expr.operands[0]->span),
                       Builder::name(*right->variable, slots, expr.operands[1]->span), expr.span);
}

Term Lowering::conditional(const Expr& expr, Undefined undefined) {
  undefined = std::min(undefined, Undefined::Compares);
  ExprPtr test = condition(*expr.operands[0]);
  const Term then = term(*expr.operands[1], undefined);
  const Term otherwise = term(*expr.operands[2], undefined);
  const ir::Type& common = common_type(then.type(), otherwise.type(), expr.span);
  if (common.is_scalar()) {
    const auto side = [&](const Term& term) {
      return Builder::convert(value(term, undefined), common, ir::Flaw::Range, "");
    };
    return {Builder::conditional(common, std::move(test), side(then), side(otherwise), expr.span)};
  }
  const ir::Place result = temporary(common, expr.span);
  const auto side = [&](const Term& term) { return ir::Block{{ir::Assign{result, term.operand}, term.span()}}; };
  return {prepared(result, {{ir::If{{{std::move(test), side(then)}}, side(otherwise)}, expr.span}})};
}

ExprPtr Lowering::quantified(const Expr& expr, std::size_t from) {
  if (from == expr.quantifiers.size()) return condition(*expr.operands[0]);
  const Scopes::Inner scope(scopes_);
  ir::Loop each = loop(expr.quantifiers[from]);
  auto kind = expr.kind == Expr::Kind::Forall ? ir::Quantifier::Kind::All : ir::Quantifier::Kind::Any;
  if (expr.kind == Expr::Kind::MultisetCount) kind = ir::Quantifier::Kind::Sum;
  return build_.quantifier(kind, std::move(each), quantified(expr, from + 1), expr.span);
}

ExprPtr Lowering::is_undefined(const Expr& expr) {
  const Term subject = term(*expr.operands[0]);
  if (!subject.type().is_scalar()) refuse_type(subject, "a variable of a simple type");
  if (subject.place() == nullptr && subject.computed()->as<ir::Name>() != nullptr)
    return build_.boolean(false, expr.span);
  if (subject.place() == nullptr || subject.is_result) throw InputError(subject.span(), "isundefined takes a variable");
  return build_.binary(Operator::Equal, value(subject, Undefined::Passes),
                       Builder::constant(subject.type(), subject.type().base(), expr.span), expr.span);
}

ExprPtr Lowering::is_member(const Expr& expr) {
  const Term subject = term(*expr.operands[0], Undefined::Compares);
  const ir::Type& wanted = type(*expr.type);
  if (wanted.kind != Kind::Enum && wanted.kind != Kind::Scalarset) {
    throw InputError(expr.type->span, "expected a scalarset or an enum type");
  }
  ir::Interval values{1, 0};
  for (const ir::Member& member : members_of(subject.type())) {
    if (member.type == &wanted) values = member.values();
  }
  return build_.within(value(subject, Undefined::Compares), values, expr.span);
}

ir::Loop Lowering::loop(const syntax::Quantifier& quantifier) {
  if (quantifier.multiset) return slot_loop(quantifier.name, term(*quantifier.multiset));
  const ir::Type& over = quantifier.type ? scalar_type(*quantifier.type) : model_.types.integer();
  ir::Counting domain = quantifier.type ? Builder::every(over, quantifier.name) : counting(quantifier);
  const ir::Variable& variable = model_.add_variable(std::string(quantifier.name.text()), over, Storage::Value, frame_);
  const ir::Interval range = over.values.empty() ? ir::Interval{} : hull(domain.first->range, domain.last->range);
  scopes_.declare(quantifier.name, Term{Builder::name(variable, range, quantifier.name), "is a loop variable"});
  return {&variable, std::move(domain), quantifier.name};
}

ir::Loop Lowering::slot_loop(syntax::Name name, const Term& of) {
  ir::Place place = multiset(of.operand, of.span());
  const ir::Variable& variable =
      model_.add_variable(std::string(name.text()), *place.type->index, Storage::Value, frame_);
  scopes_.declare(name, SlotSymbol{&variable, place.type, of.span()});
  return {&variable, ir::Slots{std::move(place)}, name};
}

ir::Counting Lowering::counting(const syntax::Quantifier& quantifier) {
  const auto bound = [&](const Expr& expr) {
    // Rumur counts through enums and booleans by their numbers.
    const Term given = term(expr);
    return given.type().kind == Kind::Enum || given.type().kind == Kind::Boolean ? value(given) : number(given);
  };
  ir::Counting domain{bound(*quantifier.first), bound(*quantifier.last), build_.integer(1, quantifier.name)};
  if (quantifier.step) {
    domain.step = number(term(*quantifier.step));
    if (domain.step->as<ir::Constant>() != nullptr && domain.step->range.lo == 0) {
      throw InputError(quantifier.step->span, "the step of a loop cannot be zero");
    }
  } else if (domain.last->range.lo < domain.first->range.hi && !reversible_loop_) {
    reversible_loop_ = quantifier.name.through(quantifier.last->span);
  }
  return domain;
}

}  // namespace weft::murphi
