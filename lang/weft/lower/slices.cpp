// `q[a..b]`, `q[a..<b]` and `q ++ r`.

#include "lang/builders/slices.h"

#include <cstddef>
#include <utility>
#include <vector>

#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/operators.h"

namespace weft::weftlang {

/// As with an index, the bounds are evaluated before the queue is read.
void Lowering::take_slice(Lvalue& target, const Expr& expr) {
  const Expr& range = expr[1];
  if (!is_queue(*target.type))
    reject(range.span, "only a queue has parts to take, but this is {}", spell(*target.type));
  const std::vector<Operand> bounds = in_order(2, [&](std::size_t i) { return code().keep(number(range[i])); });
  const ExprPtr last = value_of(bounds[1]);
  const ExprPtr end = range.op == "..<" ? last : code().binary(Operator::Add, last, code().number(1));
  const Place queue = place_of(read(target));
  target =
      rvalue(slice(code(), queue, value_of(bounds[0]), end, expr[0].span.quote()), "is a copy of a part of a queue");
}

Operand Lowering::joined_queues(const Expr& expr, Hint hint) {
  // A list in brackets is a queue here, and is as long and as wide as it needs to be until the result is stored.
  const Type* like = hint.without_optional().type;
  if (like == nullptr || !is_queue(*like)) like = &types_.queue(types_.nothing(), 1);
  const auto [front, back] = left_then_right(expr, [&](std::size_t i) {
    Operand side = value(expr[i], Hint::compared(like));
    const Type& type = type_of(side);
    if (i == 0 && is_integer(type)) throw InputError(expr.name_span(), "'++' joins queues; to add one, write '+= 1'");
    if (!is_queue(type)) {
      reject(expr[i].span, "'++' joins queues, but this is {}{}", spell(type),
             is_either_set(type) ? "; the union of sets is '|'" : "");
    }
    if (!is_nothing(element_of(type))) like = &types_.queue(element_of(type), 1);
    return side;
  });
  const Type& both = common_type(code(), front, back, expr.span);
  require_same_indices(&expr[0], type_of(front), both, expr[0].span);
  require_same_indices(&expr[1], type_of(back), both, expr[1].span);
  return concatenation(code(), place_of(front), place_of(back), element_of(both));
}

}  // namespace weft::weftlang
