#include "lang/builders/slices.h"

#include "lang/builders/collections.h"
#include "lang/builders/domains.h"
#include "lang/builders/values.h"

namespace weft::builders {

Place slice(Code& code, const Place& queue, const ExprPtr& first, const ExprPtr& end, const std::string& name) {
  const auto at_most = [&](const ExprPtr& a, const ExprPtr& b) { return code.binary(Operator::LessOrEqual, a, b); };
  const ExprPtr exists =
      code.both(code.both(at_most(code.number(0), first), at_most(first, end)), at_most(end, size(code, queue)));
  code.unless(exists, code.failure(Flaw::Index, {name + " is ", queue, ", and has no part ", first, "..<", end}));
  Place part = code.temporary(*queue.type);
  const auto [loop, position] = code.loop_over(code.number(0), code.number(capacity(*queue.type) - 1));
  const ExprPtr is_inside = code.both(at_most(first, position), code.binary(Operator::Less, position, end));
  for_each(code, {{{{loop, {}, is_inside}}, item(code, queue, position)}},
           [&](const Operand& each) { add(code, part, each, {}); });
  return part;
}

Place concatenation(Code& code, const Place& front, const Place& back, const Type& element) {
  Place whole = code.temporary(code.types().queue(element, capacity(*front.type) + capacity(*back.type)));
  add_all(code, whole, front, "");
  add_all(code, whole, back, "");
  return whole;
}

}  // namespace weft::builders
