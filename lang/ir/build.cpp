#include "lang/ir/build.h"

#include <algorithm>
#include <utility>

namespace weft::ir {
namespace {

ExprPtr make(Expr::Node node, const Type& type, Interval range, Span span) {
  return std::make_shared<const Expr>(Expr{std::move(node), &type, range, span});
}

bool is_constant(const ExprPtr& expr) { return expr->as<Constant>() != nullptr; }

std::vector<Convert::Piece> pieces_between(const Expr& operand, const Type& to) {
  const Type& from = *operand.type;
  std::vector<Convert::Piece> pieces;
  const auto add = [&](Interval values, Integer shift) {
    values = intersection(values, operand.range);
    if (values.empty()) return;
    if (!pieces.empty() && pieces.back().shift == shift && pieces.back().from.hi + 1 == values.lo) {
      pieces.back().from.hi = values.hi;
    } else {
      pieces.push_back({values, shift});
    }
  };
  if (operand.may_be_undefined() && to.undefinable) add({from.base(), from.base()}, to.base() - from.base());
  if (from.kind != Type::Kind::Union && to.kind != Type::Kind::Union) {
    add(intersection(from.values, to.values), 0);
    return pieces;
  }
  for (const Member& source : members_of(from)) {
    for (const Member& target : members_of(to)) {
      if (source.type == target.type) add(source.values(), target.first - source.first);
    }
  }
  return pieces;
}

}  // namespace

Stmt when(ExprPtr condition, Block body) {
  const Span span = condition->span;
  return {If{{{std::move(condition), std::move(body)}}}, span};
}

Place place_of(const Variable& variable, Span span) { return {.root = &variable, .type = variable.type, .span = span}; }

Place field_of(Place record, std::size_t field, Span span) {
  record.path.push_back({.from = record.type, .field = field});
  record.type = record.type->fields[field].type;
  record.span = span;
  return record;
}

Place element_of(Place array, ExprPtr index, Span span) {
  array.path.push_back({.from = array.type, .index = std::move(index)});
  array.type = array.type->element;
  array.span = span;
  return array;
}

ExprPtr Builder::constant(const Type& type, Integer value, Span span) {
  return make(Constant{value}, type, {value, value}, span);
}

ExprPtr Builder::name(const Variable& variable, Interval range, Span span) {
  return make(Name{&variable}, *variable.type, range, span);
}

ExprPtr Builder::load(Place place, bool checked) {
  const Type& type = *place.type;
  const Span span = place.span;
  const Integer least = checked ? type.values.lo : type.base();
  return make(Load{std::move(place), checked && type.undefinable}, type, {least, std::max(least, type.values.hi)},
              span);
}

ExprPtr Builder::negation(ExprPtr operand, Span span) const {
  return is_constant(operand) ? boolean(operand->range.lo == 0, span) : refutation(std::move(operand), span);
}

ExprPtr Builder::refutation(ExprPtr claim, Span span) const {
  const Interval range{1 - claim->range.hi, 1 - claim->range.lo};
  return make(Not{std::move(claim)}, types_.boolean(), range, span);
}

ExprPtr Builder::binary(Operator op, ExprPtr left, ExprPtr right, Span span) const {
  const Type& type = is_comparison(op) ? types_.boolean() : types_.integer();
  if (is_constant(left) && is_constant(right)) {
    if (const auto value = apply(op, left->range.lo, right->range.lo)) return constant(type, *value, span);
  }
  const Interval range = bounds(op, left->range, right->range);
  return make(Binary{op, std::move(left), std::move(right)}, type, range, span);
}

ExprPtr Builder::within(ExprPtr operand, Interval values, Span span) const {
  if (is_constant(operand)) return boolean(values.contains(operand->range.lo), span);
  return make(Within{std::move(operand), values}, types_.boolean(), {0, 1}, span);
}

ExprPtr Builder::logical(Logical::Kind kind, ExprPtr left, ExprPtr right, Span span) const {
  const bool conjunction = kind == Logical::Kind::And;
  if (is_constant(left)) return (left->range.lo != 0) == conjunction ? right : boolean(!conjunction, span);
  const Interval a = left->range;
  const Interval b = right->range;
  const Interval range = conjunction ? Interval{a.lo & b.lo, a.hi & b.hi} : Interval{a.lo | b.lo, a.hi | b.hi};
  return make(Logical{kind, std::move(left), std::move(right)}, types_.boolean(), range, span);
}

ExprPtr Builder::any_of(std::span<const ExprPtr> conditions, Span span) const {
  if (conditions.size() < 2) return conditions.empty() ? boolean(false, span) : conditions.front();
  const std::size_t half = conditions.size() / 2;  // keeps the tree shallow
  return logical(Logical::Kind::Or, any_of(conditions.first(half), span), any_of(conditions.subspan(half), span), span);
}

ExprPtr Builder::conditional(const Type& type, ExprPtr condition, ExprPtr then, ExprPtr otherwise, Span span) {
  if (is_constant(condition)) return reinterpret(condition->range.lo != 0 ? then : otherwise, type);
  const Interval range = hull(then->range, otherwise->range);
  return make(Conditional{std::move(condition), std::move(then), std::move(otherwise)}, type, range, span);
}

ExprPtr Builder::quantifier(Quantifier::Kind kind, Loop loop, ExprPtr body, Span span) const {
  const bool sums = kind == Quantifier::Kind::Sum;
  const auto size = [](const ExprPtr& from, const ExprPtr& to) {
    return bounds(Operator::Subtract, to->range, from->range);
  };
  const auto* counting = std::get_if<Counting>(&loop.domain);
  const Interval spread = counting == nullptr
                              ? Interval{}
                              : hull(size(counting->first, counting->last), size(counting->last, counting->first));
  const Integer most = loop.trips().value_or(apply(Operator::Add, spread.hi, 1).value_or(spread.hi));
  const Interval range = sums ? bounds(Operator::Multiply, body->range, {0, most}) : Interval{0, 1};
  return make(Quantifier{kind, std::move(loop), std::move(body)}, sums ? types_.integer() : types_.boolean(), range,
              span);
}

ExprPtr Builder::after(Block setup, ExprPtr value) {
  if (setup.empty()) return value;
  const Expr& result = *value;
  return make(After{std::make_shared<const Block>(std::move(setup)), std::move(value)}, *result.type, result.range,
              result.span);
}

ExprPtr Builder::spanning(const ExprPtr& expr, Span span) { return make(expr->node, *expr->type, expr->range, span); }

ExprPtr Builder::same(Place left, Place right, Span span) const {
  return make(Same{std::move(left), std::move(right)}, types_.boolean(), {0, 1}, span);
}

ExprPtr Builder::convert(ExprPtr operand, const Type& to, Flaw flaw, std::string subject) {
  if (operand->type == &to) return operand;
  std::vector<Convert::Piece> pieces = pieces_between(*operand, to);
  Interval range{to.values.lo, to.values.lo};
  bool total =
      !pieces.empty() && pieces.front().from.lo == operand->range.lo && pieces.back().from.hi == operand->range.hi;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const Interval image{pieces[i].from.lo + pieces[i].shift, pieces[i].from.hi + pieces[i].shift};
    range = i == 0 ? image : hull(range, image);
    total = total && (i == 0 || pieces[i - 1].from.hi + 1 == pieces[i].from.lo);
  }
  const Span span = operand->span;
  if (total && is_constant(operand)) return constant(to, range.lo, span);
  if (total && pieces.size() == 1 && pieces.front().shift == 0) return reinterpret(operand, to);
  return make(Convert{std::move(operand), std::move(pieces), total, flaw, std::move(subject)}, to, range, span);
}

ExprPtr Builder::reinterpret(const ExprPtr& operand, const Type& type) {
  return make(operand->node, type, operand->range, operand->span);
}

Counting Builder::every(const Type& type, Span span) {
  return {constant(type, type.values.lo, span), constant(type, type.values.hi, span), constant(type, 1, span)};
}

}  // namespace weft::ir
