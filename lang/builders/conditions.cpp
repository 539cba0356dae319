#include "lang/builders/conditions.h"

#include <algorithm>
#include <utility>

namespace weft::builders {

ExprPtr conjunction(const Code& code, const Condition& condition) {
  ExprPtr result = code.truth(true);
  for (const Conjunct& each : condition) {
    const ExprPtr next = Builder::after(each.setup, each.test);
    const bool joins =
        known(result) != 1 && result->span.source == next->span.source && result->span.begin < next->span.end;
    result = code.build().logical(ir::Logical::Kind::And, result, next,
                                  joins ? result->span.through(next->span) : next->span);
  }
  return result;
}

ExprPtr truth_of(Code& code, Condition condition) {
  if (std::ranges::none_of(condition, &Conjunct::has_effects)) return conjunction(code, condition);
  const Place result = code.temporary(code.types().boolean());
  std::vector<GuardedBlock> arms{{std::move(condition), code.only(ir::Assign{result, code.truth(true)})}, {}};
  branch(code, std::move(arms));
  return value_of(result);
}

void require(Code& code, Condition condition, const ir::Stmt::Node& otherwise) {
  for (Conjunct& each : condition) {
    code.append(std::move(each.setup));
    code.unless(each.test, code.only(otherwise));
    if (known(each.test) == 0) return;
  }
}

void branch(Code& code, std::vector<GuardedBlock> arms) {
  ir::Block rest = std::move(arms.back().body);
  for (std::size_t i = arms.size() - 1; i-- > 0;) {
    GuardedBlock& each = arms[i];
    rest = code.capture([&] {
      code.append(std::exchange(each.condition.front().setup, {}));
      each.condition.front().has_effects = false;
      if (std::ranges::none_of(each.condition, &Conjunct::has_effects)) {
        code.when(conjunction(code, each.condition), std::move(each.body), std::move(rest));
        return;
      }
      const ir::Label done = code.label();
      const ir::Label otherwise = code.label();
      ir::Block both = code.only(ir::Scope{otherwise, code.capture([&] {
                                             require(code, std::move(each.condition), ir::Break{otherwise});
                                             code.append(std::move(each.body));
                                             code.emit(ir::Break{done});
                                           })});
      extend(both, std::move(rest));
      code.emit(ir::Scope{done, std::move(both)});
    });
  }
  code.append(std::move(rest));
}

}  // namespace weft::builders
