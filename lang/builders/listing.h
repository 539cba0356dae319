#pragma once

// The slots of a multiset are in an order that depends on how it was filled. This lists what is in them, at a cost that
// does not depend on how many values the element type has.

#include <string>

#include "lang/builders/code.h"
#include "lang/builders/domains.h"

namespace weft::builders {

/// Emits a copy of a bag or a sparse set as a list, and returns the elements of that. The order is Ascending or
/// Distinct.
Domain listed_elements(Code& code, const Place& multiset, Order order, const std::string& name);

}  // namespace weft::builders
