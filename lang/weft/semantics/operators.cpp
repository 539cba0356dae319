#include "lang/weft/semantics/operators.h"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "lang/builders/collections.h"
#include "lang/builders/sparse_sets.h"
#include "lang/builders/values.h"
#include "lang/weft/semantics/context.h"

namespace weft::weftlang {
namespace {

std::string mismatch_hint(const Type& given, const Type& wanted) {
  if (is_optional(given) && converts(element_of(given), wanted)) return "; take its value with '!' or 'is some(x)'";
  if ((is_either_set(given) && is_proper_bag(wanted)) || (is_proper_bag(given) && is_either_set(wanted)))
    return "; braces make a bag only where one is expected, so name its type, or copy a set with '{x for x in s}'";
  if (is_integer(given) && wanted.kind == Type::Kind::Boolean) return "; compare it, as in 'x != 0'";
  if (is_integer(given) && wanted.kind == Type::Kind::Scalarset)
    return "; the members of a symmetric type have no numbers";
  if (given.kind == Type::Kind::Scalarset && is_integer(wanted))
    return "; a symmetric type has only '==', indexing and 'in'";
  return "";
}

/// Does an optional in one meet an optional of an optional in the other?
bool nest_differently(const Type& a, const Type& b) {
  if (is_optional(a) != is_optional(b))
    return is_optional(a) ? nest_differently(element_of(a), b) : nest_differently(a, element_of(b));
  if (a.form == Type::Form::Tuple && b.form == a.form && a.fields.size() == b.fields.size())
    return !std::ranges::equal(a.fields, b.fields,
                               [](const auto& x, const auto& y) { return !nest_differently(*x.type, *y.type); });
  const auto holds_values = [](const Type& type) {
    return (is_optional(type) || is_array(type) || is_collection(type)) && !is_nothing(element_of(type));
  };
  if (!holds_values(a) || !holds_values(b)) return false;
  return (is_optional(a) && is_optional(element_of(a)) != is_optional(element_of(b))) ||
         nest_differently(element_of(a), element_of(b));
}

/// Only sparse sets may still be of different types.
ExprPtr is_equal(Code& code, const Operand& left, const Operand& right, const Type& common) {
  return is_sparse_set(common) ? have_same_members(code, place_of(left), place_of(right)) : equal(code, left, right);
}

}  // namespace

void require_converts(const Type& given, const Type& type, const std::string& subject, Span span) {
  if (converts(given, type)) return;
  reject(span, "expected {}{}, but this is {}{}", spell(type), subject.empty() ? "" : " for " + subject, spell(given),
         mismatch_hint(given, type));
}

Operand converted(Code& code, const Operand& value, const Type& type, const std::string& subject, Span span) {
  require_converts(type_of(value), type, subject, span);
  const ScopedValue at(code.here, span);
  return convert(code, value, type, subject);
}

void require_same_depth(const Type& a, const Type& b, Span span) {
  if (!nest_differently(a, b)) return;
  reject(span,
         "{} and {} do not go together, since a 'none' could mean either; wrap the one "
         "that has fewer '?' in 'some(...)'",
         spell(a), spell(b));
}

const Type& common_type(const Code& code, const Operand& a, const Operand& b, Span span) {
  const Type& left = code.storable(a);
  const Type& right = code.storable(b);
  require_same_depth(left, right, span);
  if (const Type* joined = code.types().join(left, right)) return *joined;
  if (converts(left, right)) return right;
  if (converts(right, left)) return left;
  const std::string hint = mismatch_hint(type_of(a), type_of(b));
  reject(span, "{} and {} do not go together{}", spell(type_of(a)), spell(type_of(b)), hint);
}

ExprPtr arithmetic(Code& code, std::string_view op, ExprPtr left, ExprPtr right) {
  ExprPtr result;
  if ((op == "/" || op == "%") && right->range.contains(ir::Integer{0})) {
    right = value_of(code.keep(right));
    code.when(code.binary(Operator::Equal, right, code.number(0)),
              code.failure(Flaw::Error, {fmt::format("{} divides by zero", code.here.quote())}));
  }
  if (op == "+" || op == "-" || op == "*") {
    const Operator sum = op == "+" ? Operator::Add : Operator::Subtract;
    result = code.binary(op == "*" ? Operator::Multiply : sum, left, right);
  } else if (left->range.lo >= 0 && right->range.lo >= 0) {
    result = code.binary(op == "/" ? Operator::Divide : Operator::Remainder, left, right);
  } else {
    // Rounds down, so that (i - 1) % N goes round a ring.
    left = value_of(code.keep(left));
    right = value_of(code.keep(right));
    result = code.binary(Operator::Remainder,
                         code.binary(Operator::Add, code.binary(Operator::Remainder, left, right), right), right);
    if (op == "/") result = code.binary(Operator::Divide, code.binary(Operator::Subtract, left, result), right);
  }
  return result->range.fits_int64() ? result
                                    : Builder::convert(result, code.types().int64(), Flaw::Overflow, "arithmetic");
}

Operand set_operation(Code& code, std::string_view op, const Operand& left, const Operand& right) {
  const Type& type = common_type(code, left, right, code.here);
  if (!is_either_set(type)) reject(code.here, "'{}' takes two sets", op);
  if (is_sparse_set(type)) {
    if (op == "|") return sparse_union(code, place_of(left), place_of(right), element_of(type));
    return (op == "&" ? sparse_intersection : sparse_difference)(code, place_of(left), place_of(right));
  }
  const Place a = place_of(convert(code, left, type, ""));
  const Place b = place_of(convert(code, right, type, ""));
  Place result = code.temporary(type);
  for_each_flag(code, {a, b, result}, [&](const std::vector<Place>& flags) {
    const ExprPtr in_a = value_of(flags[0]);
    const ExprPtr in_b = value_of(flags[1]);
    const ExprPtr other = op == "-" ? code.negation(in_b) : in_b;
    // Without a branch, so that a set takes a few operations on its word.
    const ExprPtr member = Builder::reinterpret(
        code.binary(op == "|" ? Operator::BitOr : Operator::BitAnd, in_a, other), code.types().boolean());
    code.store(flags[2], code.binary(Operator::NotEqual, member, code.number(0)));
  });
  return result;
}

ExprPtr comparison(Code& code, Span sign, Operand left, Operand right) {
  const Type& type = common_type(code, left, right, code.here);
  if (!is_integer(type) && !is_sparse_set(type)) {
    left = convert(code, left, type, "");
    right = convert(code, right, type, "");
  }
  const std::string_view op = sign.text();
  if (op == "==") return is_equal(code, left, right, type);
  if (op == "!=")
    return type.is_scalar() ? code.binary(Operator::NotEqual, value_of(left), value_of(right))
                            : code.negation(is_equal(code, left, right, type));
  const bool strict = op.size() == 1;
  if (!is_ordered(type) && !is_either_set(type)) {
    reject(sign, "{} has no order{}", spell(type),
           mentions_symmetric(type) ? ", since the members of a symmetric type are interchangeable" : "");
  }
  if (type.is_scalar()) {
    const Operator below = strict ? Operator::Less : Operator::LessOrEqual;
    const Operator above = strict ? Operator::Greater : Operator::GreaterOrEqual;
    return code.binary(op.starts_with('<') ? below : above, value_of(left), value_of(right));
  }
  if (op.starts_with('>')) std::swap(left, right);
  if (!is_either_set(type)) return strict ? less(code, left, right) : code.negation(less(code, right, left));
  const ExprPtr subset = is_subset(code, place_of(left), place_of(right));
  return strict ? code.both(subset, code.negation(is_equal(code, left, right, type))) : subset;
}

}  // namespace weft::weftlang
