#pragma once

// The operations on two sets of which at least one lists its members. Their element types need only have a join.

#include "lang/builders/code.h"

namespace weft::builders {

/// Returns a sparse set of `element`s that has room for both.
Place sparse_union(Code& code, const Place& a, const Place& b, const Type& element);
Place sparse_intersection(Code& code, const Place& a, const Place& b);
Place sparse_difference(Code& code, const Place& a, const Place& b);
/// This takes any two sets.
ExprPtr is_subset(Code& code, const Place& part, const Place& whole);
ExprPtr have_same_members(Code& code, const Place& a, const Place& b);

}  // namespace weft::builders
