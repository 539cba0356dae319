#include "lang/tla/eval/constants.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "lang/tla/spec/analysis.h"

namespace weft::tla {

Constants::Constants(const Spec& spec)
    : spec_(spec),
      values_(spec.names),
      known_(spec.expressions.size()),
      symmetric_(known_.size()),
      is_lazy_(known_.size()),
      fields_(known_.size()) {
  for (const Expr& expr : spec.expressions) {
    has_level_ = has_level_ || is_level_of_state(spec, expr);
    if (expr.op == Op::Record || expr.op == Op::RecordSet) fields_[expr.id] = fields_of(expr);
  }
}

Value Constants::fields_of(const Expr& expr) {
  std::vector<std::pair<Value, Value>> pairs;
  for (std::size_t i = 0; i < expr.operands.size(); i += 2) {
    const Value name = values_.name(Kind::String, spec_.names[expr[i].number]);
    if (std::ranges::any_of(pairs, [&](const auto& pair) { return pair.first.is(name); }))
      throw InputError(expr[i].span, fmt::format("the field '{}' is given twice", name.text()));
    pairs.emplace_back(name, Value::integer(static_cast<std::int64_t>(i) + 1));
  }
  Arena arena;
  return values_.intern(make_function(arena, pairs));
}

Value Constants::keep(const Expr& expr, Value value) {
  value = values_.intern(value);
  Arena arena;
  if (symmetry_ == nullptr || symmetry_->is_invariant(arena, value)) symmetric_[expr.id] = value.bits();
  known_[expr.id] = value.bits();
  return value;
}

void Constants::use(const Symmetry* symmetry) {
  symmetry_ = symmetry;
  for (const Expr& expr : spec_.expressions) {
    symmetric_[expr.id] = 0;
    if (const Value value = known(expr)) keep(expr, value);
  }
}

}  // namespace weft::tla
