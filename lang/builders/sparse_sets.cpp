#include "lang/builders/sparse_sets.h"

#include <functional>

#include "lang/builders/collections.h"
#include "lang/builders/domains.h"
#include "lang/builders/values.h"

namespace weft::builders {
namespace {

/// Returns the members that pass a test, as a set of the given type, which they must fit.
Place members_that(Code& code, const Place& set, const Type& type, const std::function<ExprPtr(const Operand&)>& pass) {
  Place result = code.temporary(type);
  if (is_nothing(element_of(*set.type))) return result;
  for_each(code, elements(code, set, Order::Any), [&](const Operand& each) {
    const ExprPtr stays = pass(each);
    code.when(stays, code.capture([&] { add(code, result, convert(code, each, element_of(type), ""), {}); }));
  });
  return result;
}

}  // namespace

Place sparse_union(Code& code, const Place& a, const Place& b, const Type& element) {
  Place result = code.temporary(code.types().sparse_set(element, most_members(*a.type) + most_members(*b.type)));
  add_all(code, result, a, "");
  add_all(code, result, b, "");
  return result;
}

Place sparse_intersection(Code& code, const Place& a, const Place& b) {
  if (is_set(*b.type) && !is_set(*a.type)) return sparse_intersection(code, b, a);
  return members_that(code, a, *a.type, [&](const Operand& each) { return contains_if_it_fits(code, b, each); });
}

Place sparse_difference(Code& code, const Place& a, const Place& b) {
  return members_that(code, a, *a.type,
                      [&](const Operand& each) { return code.negation(contains_if_it_fits(code, b, each)); });
}

ExprPtr is_subset(Code& code, const Place& part, const Place& whole) {
  if (is_nothing(element_of(*part.type))) return code.truth(true);
  return all_of(code, elements(code, part, Order::Any),
                [&](const Operand& each) { return contains_if_it_fits(code, whole, each); });
}

ExprPtr have_same_members(Code& code, const Place& a, const Place& b) {
  const ExprPtr size_of_a = size(code, a);
  const ExprPtr as_many = code.binary(Operator::Equal, size_of_a, size(code, b));
  return code.both(as_many, is_sparse_set(*a.type) ? is_subset(code, a, b) : is_subset(code, b, a));
}

}  // namespace weft::builders
