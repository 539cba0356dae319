#include "lang/tla/resolve/built_ins.h"

#include <algorithm>
#include <vector>

#include "lang/tla/syntax/operators.h"

namespace weft::tla::resolver {
namespace {

BuiltIn built_in(const std::string& name, Op op, bool is_negated = false) {
  static const syntax::Declaration operand;
  BuiltIn row{{.kind = syntax::Declaration::Kind::BuiltIn, .name = name}, op, is_negated};
  if (const syntax::Operator* symbol = syntax::find_operator(name))
    row.declaration.parameters.assign(symbol->fixity == syntax::Fixity::Infix ? 2 : 1, &operand);
  return row;
}

}  // namespace

std::span<const BuiltIn> built_ins() {
  static const std::vector<BuiltIn> all{
      built_in("TRUE", Op::Boolean),
      built_in("FALSE", Op::Boolean, true),
      built_in("BOOLEAN", Op::Set),
      built_in("STRING", Op::Strings),
      built_in("\\lnot", Op::Not),
      built_in("\\land", Op::And),
      built_in("\\lor", Op::Or),
      built_in("=>", Op::Implies),
      built_in("\\equiv", Op::Equivalent),
      built_in("=", Op::Equal),
      built_in("/=", Op::Equal, true),
      built_in("\\in", Op::In),
      built_in("\\notin", Op::In, true),
      built_in("\\subseteq", Op::Subseteq),
      built_in("\\union", Op::Union),
      built_in("\\intersect", Op::Intersection),
      built_in("\\", Op::Difference),
      built_in("\\times", Op::Product),
      built_in("SUBSET", Op::Powerset),
      built_in("UNION", Op::UnionOf),
      built_in("DOMAIN", Op::Domain),
      built_in("'", Op::Prime),
      built_in("UNCHANGED", Op::Unchanged),
      built_in("ENABLED", Op::Enabled),
      built_in("\\cdot", Op::Compose),
      built_in("[]", Op::Always),
      built_in("<>", Op::Eventually),
      built_in("~>", Op::LeadsTo),
      built_in("-+->", Op::Refused),
  };
  return all;
}

const BuiltIn& built_in_of(const syntax::Declaration& declaration) {
  return *std::ranges::find(built_ins(), &declaration, [](const BuiltIn& row) { return &row.declaration; });
}

}  // namespace weft::tla::resolver
