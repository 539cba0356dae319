#include <algorithm>

#include "lang/footprints/abstract_interpreter.h"

namespace weft::footprints {
namespace {

using ir::Expr;
using ir::Integer;
using ir::Interval;
using ir::Operator;

/// Unlike ir::bounds(), it decides a comparison where it can.
Interval sharp_bounds(Operator op, Interval a, Interval b) {
  if (!is_comparison(op)) return bounds(op, a, b);
  const bool is_order = op > Operator::NotEqual;
  if (!is_order && !intersection(a, b).empty()) return {0, 1};
  const Integer one_end = apply(op, a.lo, b.hi).value_or(0);
  return apply(op, a.hi, b.lo) == one_end ? Interval{one_end, one_end} : Interval{0, 1};
}

}  // namespace

Value AbstractInterpreter::value(const Expr& expr) {
  spend();
  if (!flow_.alive()) return Value::of(0);
  return std::visit([&](const auto& node) { return this->evaluate(node, expr); }, expr.node);
}

Value AbstractInterpreter::apply(Operator op, const Value& left, const Value& right) const {
  return flow_.combine(
      {left, right}, [&](auto x) { return ir::apply(op, x[0], x[1]).value_or(0); },
      [&](auto x) { return sharp_bounds(op, x[0], x[1]); });
}

Value AbstractInterpreter::evaluate(const ir::Constant& constant, const Expr& /*expr*/) {
  return Value::of(constant.value);
}
Value AbstractInterpreter::evaluate(const ir::Name& name, const Expr& expr) {
  return flow_.load(binding(*name.variable), expr.range);
}
Value AbstractInterpreter::evaluate(const ir::Same& /*same*/, const Expr& expr) { return truth_of(expr); }

Value AbstractInterpreter::evaluate(const ir::Not& negation, const Expr& /*expr*/) {
  return apply(Operator::Subtract, Value::of(1), value(*negation.operand));
}

Value AbstractInterpreter::evaluate(const ir::Load& load, const Expr& /*expr*/) {
  const ir::Type& type = *load.place.type;
  Value code = read(address(load.place), {0, &type});
  if (load.checked) {
    require(code, code.cell);
    if (!code.cell && code.range.hi > 0) code.range.lo = std::max<Integer>(code.range.lo, 1);
  }
  return type.base() == 0 ? code : apply(Operator::Add, code, Value::of(type.base()));
}

Value AbstractInterpreter::evaluate(const ir::Binary& binary, const Expr& expr) {
  const Value left = value(*binary.left);
  const Value right = value(*binary.right);
  if (is_division(binary.op)) require(right);
  if (expr.range == Interval::everything()) {
    const Value may_overflow = flow_.combine(
        {left, right}, [&](auto x) { return ir::apply(binary.op, x[0], x[1]) ? 0 : 1; },
        [&](auto x) { return Interval{0, bounds(binary.op, x[0], x[1]) == Interval::everything() ? 1 : 0}; });
    require(apply(Operator::Equal, may_overflow, Value::of(0)));
  }
  return apply(binary.op, left, right);
}

Value AbstractInterpreter::evaluate(const ir::Within& within, const Expr& /*expr*/) {
  const Value operand = value(*within.operand);
  return apply(Operator::BitAnd, apply(Operator::GreaterOrEqual, operand, Value::of(within.values.lo)),
               apply(Operator::LessOrEqual, operand, Value::of(within.values.hi)));
}

Value AbstractInterpreter::evaluate(const ir::Logical& logical, const Expr& /*expr*/) {
  const Value left = value(*logical.left);
  const auto right = [&] { return value(*logical.right); };
  if (logical.kind == ir::Logical::Kind::And) return select(left, right, [] { return Value::of(0); });
  return select(left, [] { return Value::of(1); }, right);
}

Value AbstractInterpreter::evaluate(const ir::Conditional& choice, const Expr& /*expr*/) {
  return select(
      value(*choice.condition), [&] { return value(*choice.then); }, [&] { return value(*choice.otherwise); });
}

Value AbstractInterpreter::select(const Value& condition, const std::function<Value()>& then,
                                  const std::function<Value()>& otherwise) {
  Value result;
  region([&] {
    Flow others = flow_.split(condition);
    Value yes = then();
    std::swap(flow_, others);
    Value no = otherwise();
    if (!others.alive() || !flow_.alive()) {
      result = others.alive() ? yes : no;
      flow_.join(std::move(others));
      return;
    }
    yes = others.simplified(yes);
    no = flow_.simplified(no);
    flow_.join(std::move(others));
    result = flow_.combine(
        {condition, yes, no}, [](auto x) { return x[0] != 0 ? x[1] : x[2]; }, [](auto x) { return hull(x[1], x[2]); });
  });
  return result;
}

Value AbstractInterpreter::evaluate(const ir::Convert& convert, const Expr& expr) {
  const Value given = value(*convert.operand);
  const auto piece_for = [&](Interval values) {
    return std::ranges::find_if(convert.pieces, [&](const auto& piece) { return piece.from.contains(values); });
  };
  const auto fits = [&](Interval values) { return piece_for(values) != convert.pieces.end() ? 1 : 0; };
  if (!convert.total) {
    require(flow_.combine(
        {given}, [&](auto x) { return fits({x[0], x[0]}); }, [&](auto x) { return Interval{fits(x[0]), 1}; }));
  }
  const auto converted = [&](Interval values) {
    if (fits(values) == 0) return expr.range;
    const Integer shift = piece_for(values)->shift;
    return Interval{values.lo + shift, values.hi + shift};
  };
  return flow_.combine(
      {given}, [&](auto x) { return converted({x[0], x[0]}).lo; }, [&](auto x) { return converted(x[0]); });
}

Value AbstractInterpreter::evaluate(const ir::Quantifier& quantifier, const Expr& expr) {
  if (quantifier.kind != ir::Quantifier::Kind::Sum) return truth_of(expr);
  // In the flow, so that a trip that may not be taken is accounted for.
  const Location sum{++last_frame_, 0};
  flow_.store(sum, Value::of(0));
  region([&] {
    for_each_trip(quantifier.loop, [&] {
      const Value term = value(*quantifier.body);
      flow_.store(sum, apply(Operator::Add, flow_.load(sum, Interval::everything()), term));
    });
  });
  Value total = flow_.load(sum, expr.range);
  flow_.forget(sum.frame);
  return total;
}

Value AbstractInterpreter::evaluate(const ir::After& after, const Expr& /*expr*/) {
  run(*after.setup);
  return value(*after.value);
}

Value AbstractInterpreter::truth_of(const Expr& condition) {
  Value truth;
  region([&] {
    Flow others = split(condition);
    truth.range = {others.alive() ? 0 : 1, flow_.alive() || !others.alive() ? 1 : 0};
    flow_.join(std::move(others));
    truth.reads = flow_.control();
  });
  return truth;
}

Flow AbstractInterpreter::split(const Expr& condition, bool truth) {
  if (!flow_.alive()) return flow_;
  Flow others = flow_.none();
  bool kept = true;
  const auto* quantifier = condition.as<ir::Quantifier>();
  if (const auto* negation = condition.as<ir::Not>()) {
    others = split(*negation->operand, false);
  } else if (const auto* after = condition.as<ir::After>()) {
    run(*after->setup);
    others = split(*after->value);
  } else if (const auto* logical = condition.as<ir::Logical>()) {
    kept = logical->kind == ir::Logical::Kind::And;
    others = split(*logical->left, kept);
    others.join(split(*logical->right, kept));
  } else if (quantifier != nullptr && quantifier->kind != ir::Quantifier::Kind::Sum) {
    kept = quantifier->kind == ir::Quantifier::Kind::All;
    others = split_search(*quantifier);
  } else if (const auto* same = condition.as<ir::Same>()) {
    others = split_same(*same);
  } else {
    others = flow_.split(value(condition));
  }
  if (kept != truth) std::swap(flow_, others);
  return others;
}

/// Returns the runs in which some trip decides the quantifier.
Flow AbstractInterpreter::split_search(const ir::Quantifier& quantifier) {
  if (is_exhaustive(quantifier.loop)) {
    Flow before = flow_;
    for_each_trip(quantifier.loop, [&] { value(*quantifier.body); });
    flow_ = std::move(before);
  }
  Flow decided = flow_.none();
  for_each_trip(quantifier.loop,
                [&] { decided.join(split(*quantifier.body, quantifier.kind == ir::Quantifier::Kind::All)); });
  return decided;
}

Flow AbstractInterpreter::split_same(const ir::Same& same) {
  const Address left = address(same.left);
  const Contents right = contents(same.right, *same.left.type);
  const Contents own = read_as(left, *same.left.type, *same.left.type);
  Flow differ = flow_.none();
  for (std::size_t i = 0; i < own.size(); ++i) differ.join(flow_.split(apply(Operator::Equal, own[i], right[i])));
  return differ;
}

}  // namespace weft::footprints
