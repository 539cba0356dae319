#include "hw/memory/terms.h"

namespace weft::hw::memory {

TermId Terms::add(const Term& term) {
  terms_.push_back(term);
  return static_cast<TermId>(terms_.size() - 1);
}

TermId Terms::constant(Value value) { return add({Term::Kind::Constant, value}); }

TermId Terms::input(std::size_t input, Events read) {
  return add({Term::Kind::Input, static_cast<Value>(input), read});
}

TermId Terms::combine(Operator op, Width width, TermId left, TermId right) {
  const std::optional<Value> a = known(left);
  const std::optional<Value> b = known(right);
  if (a && b) return constant(apply(op, width, *a, *b));
  if (op == Operator::Second && width == Width::Bits64) return right;
  if (left == right && (op == Operator::Xor || op == Operator::Subtract)) return {};
  if (op == Operator::And && (a == 0 || b == 0)) return {};
  return add(
      {Term::Kind::Operation, 0, needs(left) | needs(right), op, width, left, right, size(left) + size(right) + 1});
}

std::optional<Value> Terms::known(TermId term) const {
  return at(term).kind == Term::Kind::Constant ? std::optional(at(term).value) : std::nullopt;
}

std::optional<Location> Terms::base(TermId term) const {
  const Term& sum = at(term);
  if (sum.kind == Term::Kind::Constant) return location_at(sum.value);
  if (sum.kind != Term::Kind::Operation || sum.op != Operator::Add) return std::nullopt;
  const std::optional<Location> left = base(sum.left);
  return left ? left : base(sum.right);
}

Value Terms::evaluate(TermId term, std::span<const std::uint64_t> inputs) const {
  const Term& it = at(term);
  if (it.kind == Term::Kind::Constant) return it.value;
  if (it.kind == Term::Kind::Input) return static_cast<Value>(inputs[it.value]);
  return apply(it.op, it.width, evaluate(it.left, inputs), evaluate(it.right, inputs));
}

}  // namespace weft::hw::memory
